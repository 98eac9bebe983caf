"""What each profile is about, as one dense vector: latent semantic analysis joined with static word embeddings."""

from dataclasses import dataclass

import numpy as np

from mining.text import embeddings
from mining.text.corpus import Corpus, Field
from mining.text.phrases import Phrases
from mining.text.vectors import (
    Array,
    Sparse,
    document_frequencies,
    leading_singular,
    principal_components,
    unit,
    unit_rows,
    with_data,
)

DIMENSIONS = 128
OPENING = 15  # a word this far into a passage counts half: texts say first what they are about
FLOOR = 0.05
NAME_WEIGHT = 0.15
PHRASE_WEIGHT = 0.5
EMBEDDING_SHARE = 0.5
ENOUGH_TERMS = 10

_FIELD_WEIGHTS = {Field.TITLE: 2, Field.HEADING: 1, Field.BODY: 1, Field.ALT: 0.3}
_CAPITALISES_NOUNS = ("de", "lb")


@dataclass(frozen=True)
class Content:
    vectors: Array  # unit rows, or zeros for a profile without text
    richness: Array  # 0 to 1: whether there is enough text to go by
    language: Array  # the code of each profile's main language
    emphasis: Sparse  # profiles by phrases
    commonness: Array  # of each phrase: 1 for an ordinary word, less for a proper name

    def of(self, rows: Array) -> "Content":
        return Content(
            self.vectors[rows], self.richness[rows], self.language[rows], self.emphasis[rows], self.commonness
        )


def read_content(phrases: Phrases) -> Content:
    corpus = phrases.corpus
    counts = phrases.counts(_token_weights(corpus))
    emphasis = with_data(counts, np.log1p(2 * counts.data))
    frequency = document_frequencies(emphasis)
    idf = np.log((corpus.size + 1) / frequency)
    commonness = _commonness(phrases)
    language = _languages(corpus)

    shared = np.flatnonzero((frequency > 1) & (phrases.length <= 2))
    weights = idf * commonness * np.where(phrases.length > 1, PHRASE_WEIGHT, 1)
    left, values = leading_singular(unit_rows(_weighted(emphasis, weights)[:, shared]), DIMENSIONS)
    latent = centred(unit(left * values))

    by_word = _weighted(emphasis, np.sqrt(idf) * commonness)[:, : corpus.term_count]
    spellings = [corpus.spellings[spelling].lower() for spelling in corpus.term_spellings()]
    meaning = unit(by_word @ embeddings.summed(spellings))
    for code in np.unique(language):  # what a language's texts have in common is the language
        meaning[language == code] = centred(meaning[language == code])

    share = np.where(language == "en", EMBEDDING_SHARE, EMBEDDING_SHARE / 2).astype(np.float32)[:, None]
    vectors = principal_components(np.hstack([latent * np.sqrt(1 - share), meaning * np.sqrt(share)]), DIMENSIONS)
    is_word = np.array([spelling.isalpha() or not spelling.isascii() for spelling in spellings], np.float32)
    terms = (by_word > 0) @ is_word
    return Content(unit(vectors), np.minimum(terms / ENOUGH_TERMS, 1) ** 2, language, emphasis, commonness)


def centred(vectors: Array) -> Array:
    """Unit rows less their mean, which is shrunk when there are few. Zero rows stay zero."""
    present = vectors.any(axis=1)[:, None]
    return unit(vectors - present * (vectors.sum(axis=0) / np.float32(present.sum() + 5)))


def _token_weights(corpus: Corpus) -> Array:
    by_field = np.array([0, *(_FIELD_WEIGHTS[field] for field in Field)], np.float32)
    return np.asarray(by_field[corpus.field] * (FLOOR + OPENING / (OPENING + corpus.position.astype(np.float32))))


def _commonness(phrases: Phrases) -> Array:
    """A word that is hardly ever in lower case is a name. Places and brands say little of what a company does."""
    corpus = phrases.corpus
    pairs = zip(corpus.spellings, corpus.languages, strict=True)
    plain = np.array([not word[0].isupper() or language in _CAPITALISES_NOUNS for word, language in pairs], bool)
    first, last = corpus.spelling[phrases.start], corpus.spelling[phrases.start + phrases.length[phrases.phrase] - 1]
    return np.asarray(NAME_WEIGHT + (1 - NAME_WEIGHT) * np.minimum(phrases.share(plain[first] & plain[last]) / 0.3, 1))


def _languages(corpus: Corpus) -> Array:
    codes, of_spelling = np.unique([*corpus.languages, "en"], return_inverse=True)
    cells = corpus.document * len(codes) + of_spelling.astype(np.int32)[corpus.spelling]
    tokens = np.bincount(cells, minlength=corpus.size * len(codes)).reshape(corpus.size, len(codes))
    return np.asarray(codes[tokens.argmax(axis=1)])


def _weighted(matrix: Sparse, by_column: Array) -> Sparse:
    return with_data(matrix, matrix.data * by_column.astype(np.float32)[matrix.indices])
