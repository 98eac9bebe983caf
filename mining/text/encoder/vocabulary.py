"""Tokenising with only the part of a large vocabulary that some texts can need.

The multilingual model's 250,000 pieces take a second and 300 MB to compile, and a market's texts use a tenth of them.
"""

import json
from collections.abc import Sequence
from typing import Any

from tokenizers import Tokenizer

_SPACE = "▁"
_BYTES = {f"<0x{byte:02X}>": byte for byte in range(256)}


def unigram_ids(config: dict[str, Any], texts: Sequence[str]) -> list[list[int]]:
    """The ids that the whole tokenizer gives. `config` is a tokenizer.json whose pieces lie within words."""
    model, added = config["model"], config["added_tokens"]
    pieces, parts = model["vocab"], _word_parts(config, texts)
    # The first ids stay, since the markers are among them. An unknown piece is scored from the rarest one.
    markers = [id_ for token in config["post_processor"]["special_tokens"].values() for id_ in token["ids"]]
    needed = {*range(max(model["unk_id"], *markers) + 1), *(token["id"] for token in added)}
    needed.add(min(range(len(pieces)), key=lambda id_: pieces[id_][1]))
    kept = [id_ for id_, (piece, _) in enumerate(pieces) if piece.lstrip(_SPACE) in parts or id_ in needed]
    model = model | {"vocab": [pieces[id_] for id_ in kept]}
    added = [token | {"id": kept.index(token["id"])} for token in added]
    return [[kept[id_] for id_ in ids] for ids in _ids(config | {"model": model, "added_tokens": added}, texts)]


def is_unigram(config: dict[str, Any]) -> bool:
    model = config["model"]
    return (
        model["type"] == "Unigram"
        and not model.get("byte_fallback")
        and "WhitespaceSplit" in str(config["pre_tokenizer"])
    )


def _word_parts(config: dict[str, Any], texts: Sequence[str]) -> set[str]:
    """The pieces that occur in the normalised words, without their mark of a space."""
    # The library does not expose its normaliser, so the texts are tokenised into bytes.
    by_bytes = {"type": "BPE", "vocab": _BYTES, "merges": [], "byte_fallback": True}
    plain: dict[str, Any] = config | {
        "model": by_bytes,
        "added_tokens": [],
        "pre_tokenizer": None,
        "post_processor": None,
    }
    words = {word for ids in _ids(plain, texts) for word in bytes(ids).decode().split(" ")}
    pieces = {piece.lstrip(_SPACE) for piece, _ in config["model"]["vocab"]}
    longest = max(map(len, pieces))
    parts = (
        word[at : at + size] for word in words for size in range(1, longest + 1) for at in range(len(word) - size + 1)
    )
    return pieces.intersection(parts) | {""}


def _ids(config: dict[str, Any], texts: Sequence[str]) -> list[list[int]]:
    tokenizer = Tokenizer.from_str(json.dumps(config | {"padding": None, "truncation": None})).compile()
    return [encoding.ids for encoding in tokenizer.encode_batch(list(texts))]
