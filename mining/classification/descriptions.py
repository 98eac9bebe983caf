"""Scoring documents against the names and descriptions of classes, one of which may mean "none of these"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from mining.algorithms.vectors import Array, count_terms, tfidf, unit
from mining.classification.features import Collection
from mining.similarity.content import Sentences, centred
from mining.text import embeddings, words

_REST_NAME = re.compile(
    r"(all )?others?|(the )?rest|(every|some|any)thing else|none( of (these|them|the above))?|neither|misc(ellaneous)?"
    r"|irrelevant|not relevant|unrelated|off topic|out of scope|unknown|unclassified|uncategori[sz]ed"
    r"|sonstiges?|anderes?|autres?|otr[oa]s?|outr[oa]s?|altr[oi]|overige?|その他|其他|其它|기타|другое|прочее"
)
_LOG_ODDS_SCALE = 1.6  # converts a standardised similarity to log odds
_SENTENCE_SHARE = 0.8
_PHRASINGS = ("{}", "A company in the {} sector", "We are a {} company")  # an encoder reads sentences best
_SHARPNESS = 3
# To be kept from the rest class, a document needs this cosine with a class, and this share of the class's best.
_MIN_COSINE, _MIN_MULTILINGUAL_COSINE, _MIN_SHARE_OF_BEST = 0.25, 0.3, 0.55
_COSINE_UNIT = 0.05  # the margin that counts as one standard deviation
_NEIGHBOUR_SHARE = 0.3


class ClassDescription(NamedTuple):
    name: str
    text: str


def from_descriptions(collection: Collection, classes: Sequence[ClassDescription]) -> Array:
    """Probabilities, documents by classes."""
    return np.asarray(softmax(_LOG_ODDS_SCALE * description_scores(collection, classes), axis=1))


def description_scores(collection: Collection, classes: Sequence[ClassDescription]) -> Array:
    """Documents by classes, in standard deviations. A rest class is best where no other is near enough."""
    is_rest = rest_classes([described.name for described in classes])
    texts = [" ".join(described).strip() for described, rest in zip(classes, is_rest, strict=True) if not rest]
    relative = _similarity(collection, texts)
    if not is_rest.any():
        return relative
    margins = _margins(collection, texts) / _COSINE_UNIT
    eligible = np.where(margins > 0, relative, relative + margins - np.ptp(relative, axis=1, keepdims=True))
    scores = np.zeros((len(relative), len(classes)))
    scores[:, ~is_rest] = eligible - eligible.max(axis=1, keepdims=True) + margins.max(axis=1, keepdims=True)
    return scores


def rest_classes(names: Sequence[str]) -> Array:
    """Other and the like, and the negation of another class: "Not banks" beside "Banks"."""
    plain = [" ".join(re.findall(r"[^\W_]+", name.casefold())) for name in names]
    negations = {f"{negation} {name}" for name in plain for negation in ("not", "not a", "non", "no")}
    found = np.array([name in negations or bool(_REST_NAME.fullmatch(name)) for name in plain], bool)
    return np.asarray(found & ~found.all())


def _similarity(collection: Collection, texts: Sequence[str]) -> Array:
    """Documents by classes: embedding and word similarity, smoothed over neighbours and standardised."""
    sentences = collection.content.sentences
    own = collection.content.meaning @ _static(texts).T + _shared_words(collection, texts) / 2
    if sentences:
        own = (1 - _SENTENCE_SHARE) * own + _SENTENCE_SHARE * centred(sentences.raw) @ _encoded(sentences, texts).T
    near, weight = collection.neighbours @ own, collection.neighbour_weight(len(texts))
    smoothed = _standardised(own + weight * 2 * (near + collection.neighbours @ near))
    if not sentences:
        return smoothed
    # One round of self-training: each class is also described by the documents that it has won.
    centres = unit(softmax(_SHARPNESS * smoothed, axis=1).T @ collection.vectors)
    return _standardised(_standardised(own) + weight * _standardised(collection.vectors @ centres.T))


def _margins(collection: Collection, texts: Sequence[str]) -> Array:
    """Documents by classes: how far the cosine exceeds what the class requires.

    These vectors are not centred, which would hide a subject that much of the market shares.
    """
    sentences, least = collection.content.sentences, _MIN_COSINE
    cosines = collection.content.uncentred @ _static(texts).T
    if sentences:
        encoded = sentences.raw @ sentences.encoder.encode(texts).T
        if sentences.encoder.multilingual:
            cosines, least = encoded, _MIN_MULTILINGUAL_COSINE
        else:
            cosines = (cosines + encoded) / 2
    share = _NEIGHBOUR_SHARE * collection.neighbour_weight(len(texts) + 1)
    cosines = (1 - share) * cosines + share * (collection.neighbours @ cosines)
    return np.asarray(cosines - np.maximum(least, _MIN_SHARE_OF_BEST * cosines.max(axis=0)))


def _static(texts: Sequence[str]) -> Array:
    return embeddings.embed([text.lower() for text in texts])


def _encoded(sentences: Sentences, texts: Sequence[str]) -> Array:
    """Only company sites use the English encoder, so only there is a class phrased as a kind of company."""
    phrasings = _PHRASINGS[:1] if sentences.encoder.multilingual else _PHRASINGS
    each = [sentences.encoder.encode([phrasing.format(text) for text in texts]) for phrasing in phrasings]
    return unit(np.sum(each, axis=0))


def _standardised(scores: Array) -> Array:
    scores = scores - scores.mean(axis=1, keepdims=True)
    return np.asarray(scores / (scores.std() or 1))


def _shared_words(collection: Collection, descriptions: Sequence[str]) -> Array:
    """The TF-IDF cosine of each document with each description."""
    own, languages = [[stem] for stem in collection.stems], np.unique(collection.content.language)
    wanted = [{term for language in languages for term in words.terms(text, language)} for text in descriptions]
    counts = count_terms([*own, *wanted])[0]  # one vocabulary for both sides
    documents = tfidf(collection.stem_weights) @ counts[: len(own)]
    return np.asarray((documents @ tfidf(counts[len(own) :]).T).toarray())
