"""Content vectors of profiles: latent semantic analysis joined with static word embeddings."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from mining.algorithms.vectors import (
    BLOCK_COLUMNS,
    Array,
    Sparse,
    column_blocks,
    document_frequencies,
    lsa,
    principal_components,
    scale_columns,
    unit,
    unit_rows,
    with_data,
)
from mining.text import embeddings
from mining.text.corpus import Corpus, Field
from mining.text.encoder.stored import StoredEncoder
from mining.text.phrases import Phrases

DIMENSIONS = 128
POSITION_DECAY = 40  # a word's weight falls by e over this many tokens, because texts state their subject first
MIN_POSITION_WEIGHT = 0.05  # the weight that remains for a late word
NAME_WEIGHT = 0.1
PAIR_WEIGHT = 0.8
EMBEDDING_SHARE = 0.7
SENTENCE_SHARE = 0.5
ENOUGH_TERMS = 5

_FIELD_WEIGHTS = {Field.TITLE: 2, Field.HEADING: 1, Field.BODY: 1, Field.ALT: 0.3}
_CAPITALISES_NOUNS = ("de", "lb")


@dataclass(frozen=True)
class Sentences:
    encoder: StoredEncoder
    raw: Array  # comparable with what the encoder makes of any other text
    vectors: Array  # for comparing the profiles with each other


@dataclass(frozen=True)
class Content:
    """Vectors are unit rows, or zeros for a profile without text."""

    latent: Array  # from the profiles' own words
    meaning: Array  # from word embeddings
    uncentred: Array  # `meaning` with what the profiles have in common left in
    sufficiency: Array  # 0 to 1: 1 when the text has at least `ENOUGH_TERMS` terms
    language: Array  # the code of each profile's main language
    sentences: Sentences | None = None
    comparable: bool = False  # whether `vectors` go by subject across languages

    def of(self, rows: Array) -> "Content":
        chosen = self.transformed(lambda vectors: vectors[rows])
        return replace(chosen, sufficiency=self.sufficiency[rows], language=self.language[rows])

    def transformed(self, change: Callable[[Array], Array]) -> "Content":
        """With the same change to every kind of vector."""
        old = self.sentences
        return replace(
            self,
            latent=change(self.latent),
            meaning=change(self.meaning),
            uncentred=change(self.uncentred),
            sentences=Sentences(old.encoder, change(old.raw), change(old.vectors)) if old else None,
        )

    def vectors(self, embedding_share: float = EMBEDDING_SHARE) -> Array:
        """All vectors joined. The embeddings are trained on English, so other languages give them half the share."""
        if self.sentences and self.sentences.encoder.multilingual:
            return unit(principal_components(self.sentences.vectors, DIMENSIONS))
        full = (self.language == "en") | self.comparable
        share = np.where(full, embedding_share, embedding_share / 2).astype(np.float32)[:, None]
        joined = np.hstack([self.latent * np.sqrt(1 - share), self.meaning * np.sqrt(share)])
        if self.sentences:
            joined = np.hstack([joined * (1 - SENTENCE_SHARE) ** 0.5, self.sentences.vectors * SENTENCE_SHARE**0.5])
        return unit(principal_components(joined, DIMENSIONS))


@dataclass(frozen=True)
class Index:
    """The phrases of a corpus, with their weights in each profile."""

    phrases: Phrases
    emphasis: Sparse  # profiles by phrases: more for a phrase that is frequent, early or in a title
    frequency: Array  # how many profiles use each phrase
    commonness: Array  # 1 for ordinary words, less for a proper name

    @property
    def idf(self) -> Array:
        return np.asarray(np.log((self.phrases.corpus.size + 1) / self.frequency))

    def emphasis_by_form(self) -> Sparse:
        return _emphasis(self.phrases, by_form=True)


def index_phrases(phrases: Phrases) -> Index:
    emphasis = _emphasis(phrases)
    return Index(phrases, emphasis, document_frequencies(emphasis), _commonness(phrases))


def weighted_phrases(index: Index) -> Sparse:
    """Unit rows over the words and pairs that two profiles or more use."""
    phrases = index.phrases
    shared = np.flatnonzero((index.frequency > 1) & (phrases.length <= 2))
    weights = index.idf * index.commonness * np.where(phrases.length > 1, PAIR_WEIGHT, 1)
    return unit_rows(scale_columns(index.emphasis, weights)[:, shared])


def read_content(index: Index, random_state: int = 0) -> Content:
    corpus = index.phrases.corpus
    latent = centred(lsa(weighted_phrases(index), DIMENSIONS, random_state))

    terms = slice(corpus.term_count)
    is_word = np.array([word.isalpha() or not any(map(str.isdigit, word)) for word in corpus.words], bool)
    by_word = scale_columns(index.emphasis[:, terms], (np.sqrt(index.idf) * index.commonness)[terms] * is_word)
    uncentred, language = unit(_summed_embeddings(by_word, corpus.words)), _languages(corpus)
    meaning = uncentred.copy()
    for code in np.unique(language):  # centring by language removes the component that encodes only the language
        meaning[language == code] = centred(meaning[language == code])
    sufficiency = np.minimum(by_word.sign().sum(axis=1) / ENOUGH_TERMS, 1) ** 2
    return Content(latent, meaning, uncentred, sufficiency, language)


def _summed_embeddings(by_word: Sparse, words: list[str]) -> Array:
    """In blocks, since the vectors of all words of a large crawl would be the peak of memory."""
    blocks = zip(column_blocks(by_word), count(0, BLOCK_COLUMNS))
    return np.asarray(sum(block @ embeddings.summed(words[start : start + BLOCK_COLUMNS]) for block, start in blocks))


def centred(vectors: Array) -> Array:
    """Unit rows minus their mean, which is shrunk when there are few rows. Zero rows stay zero."""
    present = vectors.any(axis=1, keepdims=True)
    return unit(vectors - present * (vectors.sum(axis=0) / np.float32(present.sum() + 5)))


def _emphasis(phrases: Phrases, *, by_form: bool = False) -> Sparse:
    corpus = phrases.corpus
    by_field = np.array([0, *(_FIELD_WEIGHTS[field] for field in Field)], np.float32)
    position_weight = MIN_POSITION_WEIGHT + np.exp(corpus.position[phrases.start].astype(np.float32) / -POSITION_DECAY)
    counts = phrases.counts(by_field[corpus.field[phrases.start]] * position_weight, by_form=by_form)
    return with_data(counts, np.log1p(2 * counts.data))


def _commonness(phrases: Phrases) -> Array:
    """Down-weight proper names, which are rarely in lower case: places and brands say little about a business."""
    corpus = phrases.corpus
    pairs = zip(corpus.spellings, corpus.languages, strict=True)
    plain = np.array([not word[0].isupper() or language in _CAPITALISES_NOUNS for word, language in pairs], bool)
    first, last = corpus.spelling[phrases.start], corpus.spelling[phrases.end - 1]
    return np.asarray(NAME_WEIGHT + (1 - NAME_WEIGHT) * np.minimum(phrases.mean(plain[first] & plain[last]) / 0.3, 1))


def _languages(corpus: Corpus) -> Array:
    codes, of_spelling = np.unique([*corpus.languages, "en"], return_inverse=True)
    cells = corpus.document * len(codes) + of_spelling.astype(np.int32)[corpus.spelling]
    tokens = np.bincount(cells, minlength=corpus.size * len(codes)).reshape(corpus.size, len(codes))
    return np.asarray(codes[tokens.argmax(axis=1)])
