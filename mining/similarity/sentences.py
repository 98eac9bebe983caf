"""Adding sentence vectors to content, where they measure better: across languages, and on home pages."""

from dataclasses import replace
from zlib import crc32

import numpy as np

from mining.algorithms.vectors import Array, unit
from mining.similarity.content import Content, Index, Sentences, centred, weighted_phrases
from mining.text import words
from mining.text.corpus import Corpus, Field
from mining.text.encoder.models import ENOUGH_FOREIGN_TEXTS
from mining.text.encoder.stored import EncoderSource, StoredEncoder

ENGLISH_TOKENS, MULTILINGUAL_TOKENS = 128, 48
MAX_ENCODED = 5_000  # more profiles than this are all encoded only if no language prevails
MAIN_SHARE, MAIN_COUNT = 2 / 3, 300  # a language prevails with this share and this many profiles
SOLE_SHARE = 0.95  # or with this share alone, so that a few strays do not change how the rest are read
REFERENCE_PROFILES = 600  # of the prevailing language, from which the others are placed

_STATIC_SHARE = 0.3
_SHARED_WORDS_WEIGHT = 0.5
_SMALL_LANGUAGE = 30  # profiles; with so few, shared words mostly tell the language
_RIDGE = 0.5
_LIKELY_STOP_WORDS = 3
_STRAY_SHARE = 0.02


def across_languages(content: Content, index: Index, encoders: EncoderSource) -> Content:
    """Content whose vectors go by subject, whatever the language. English text alone needs no model."""
    openings, has_text = index.phrases.corpus.openings, content.sufficiency > 0
    others = np.flatnonzero(has_text & (content.language != "en"))
    # Among many English texts, a few will pass a loose test by chance.
    is_foreign = words.is_plainly_in if len(others) < _STRAY_SHARE * has_text.sum() else _is_likely_in
    foreign = sum(is_foreign(content.language[row], openings[row]) for row in others)
    if not foreign:
        return content
    encoder = encoders(
        multilingual=True,
        coarser="texts are compared by their words, which keeps languages apart",
        download=foreign >= ENOUGH_FOREIGN_TEXTS or 2 * len(others) >= int(has_text.sum()),
    )
    if not encoder:
        return content
    codes, counts = np.unique(content.language[has_text], return_counts=True)
    main = codes[counts.argmax()]
    share = counts.max() / counts.sum()
    prevails = share >= SOLE_SHARE or (share >= MAIN_SHARE and counts.max() >= MAIN_COUNT)
    if prevails and (main == "en" or counts.sum() > MAX_ENCODED):
        return _projected(content, openings, has_text & (content.language == main), encoder)
    return _encoded(content, index, encoder)


def suits_english_encoder(content: Content) -> bool:
    """Whether the profiles are mostly English, and few enough to encode."""
    return bool(len(content.language) <= MAX_ENCODED and np.mean(content.language == "en") >= MAIN_SHARE)


def are_home_pages(content: Content, corpus: Corpus) -> bool:
    """Whether the English encoder pays: on sites it does, and on plain descriptions it does not."""
    titled = np.unique(corpus.document[corpus.field == Field.TITLE])
    return suits_english_encoder(content) and 2 * len(titled) >= corpus.size


def with_english_sentences(content: Content, corpus: Corpus, encoders: EncoderSource) -> Content:
    encoder = encoders(multilingual=False, coarser="texts are compared by single words")
    if not encoder:
        return content
    raw = _encode(content, corpus, encoder, ENGLISH_TOKENS)
    return replace(content, sentences=Sentences(encoder, raw, centred(raw)))


def _encode(content: Content, corpus: Corpus, encoder: StoredEncoder, tokens: int) -> Array:
    texts = [text if usable else "" for text, usable in zip(corpus.openings, content.sufficiency > 0, strict=True)]
    return encoder.encode(texts, tokens)


def _is_likely_in(language: str, text: str) -> bool:
    """A line of English can pass for Danish by "AI OS", which must not cost a download."""
    has_other_letters = any(letter.isalpha() and not letter.isascii() for letter in text)
    return has_other_letters or words.stop_word_votes(text.lower().split())[language] >= _LIKELY_STOP_WORDS


def _encoded(content: Content, index: Index, encoder: StoredEncoder) -> Content:
    """The encoder reads only how a text opens, so each vector is blended with those that share its rarer words."""
    raw = _encode(content, index.phrases.corpus, encoder, MULTILINGUAL_TOKENS)
    _, language, sizes = np.unique(content.language, return_inverse=True, return_counts=True)
    reliability = (sizes / (sizes + _SMALL_LANGUAGE)).astype(np.float32)[language, None]
    own = unit(
        np.hstack([centred(raw) * (1 - _STATIC_SHARE) ** 0.5, content.meaning * _STATIC_SHARE**0.5 * reliability])
    )
    phrases = weighted_phrases(index)
    of_others = phrases @ (phrases.T @ own) - own * phrases.power(2).sum(axis=1)[:, None]
    blended = unit(own + _SHARED_WORDS_WEIGHT * reliability * centred(unit(of_others)))
    return replace(content, sentences=Sentences(encoder, raw, blended), comparable=True)


def _projected(content: Content, openings: list[str], is_main: Array, encoder: StoredEncoder) -> Content:
    """Give each profile in another language the vectors that it would have in the main one.

    Kernel ridge regression learns them from the sentence vectors of a sample, so the rest need no encoding.
    """
    # Chosen by hash, so that most of the sample stays the same, and stored, as the market grows.
    sample = sorted(np.flatnonzero(is_main), key=lambda row: crc32(openings[row].encode()))[:REFERENCE_PROFILES]
    others = np.flatnonzero(~is_main & (content.sufficiency > 0))
    encoded = encoder.encode([openings[row] for row in (*sample, *others)], MULTILINGUAL_TOKENS)
    known, asked = np.split(encoded, [len(sample)])
    known, asked = unit(known - known.mean(axis=0)), unit(asked - known.mean(axis=0))
    kernel, cross = (np.maximum(known @ rows.T, 0) ** 2 for rows in (known, asked))
    weights = np.linalg.solve(kernel + _RIDGE * np.eye(len(known)), cross).T

    def project(vectors: Array) -> Array:
        result = vectors.copy()
        result[others] = unit(weights @ vectors[sample])
        return result

    return replace(content.transformed(project), comparable=True)
