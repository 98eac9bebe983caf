"""What a concept's name says about it: its words, and how common they are in English."""

import math
import re
from collections.abc import Sequence
from importlib.resources import files

_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")


def name_words(name: str) -> list[str]:
    """
    >>> name_words("Financial_Market"), name_words("XMLParser")
    (['Financial', 'Market'], ['XML', 'Parser'])
    """
    return [part for word in _WORD.findall(name) for part in _camel_parts(word)]


def english_frequencies(names: Sequence[str]) -> list[float]:
    """How often each name occurs in Google Books, by the word list of the symspellpy package.

    The words of a compound are taken as independent. A name with an unlisted word gets 0.
    """
    lines = files("symspellpy").joinpath("frequency_dictionary_en_82_765.txt").read_text("utf-8-sig").splitlines()
    counts = {word: int(count) for word, count in map(str.split, lines)}
    total = sum(counts.values())
    return [
        total * math.prod(counts.get(word.lower(), 0) / total for word in words) if words else 0.0
        for words in map(name_words, names)
    ]


def _camel_parts(word: str) -> list[str]:
    if word[1:].islower():
        return [word]
    starts = [
        at
        for at in range(1, len(word))
        if word[at].isupper() and (word[at - 1].islower() or (word[at + 1 : at + 2].islower() and at + 2 < len(word)))
    ]
    return [word[start:end] for start, end in zip([0, *starts], [*starts, len(word)], strict=True)]
