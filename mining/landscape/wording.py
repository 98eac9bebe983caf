"""Choosing phrases to show: a profile's key phrases, and those that two profiles share."""

from collections.abc import Iterable, Iterator

import numpy as np

from mining.landscape.content import Content
from mining.text.phrases import Phrases
from mining.text.vectors import Array, document_frequencies, largest, with_data

_CANDIDATES = 60


class Wording:
    def __init__(self, phrases: Phrases, content: Content) -> None:
        self.phrases = phrases
        self.emphasis = content.emphasis
        self.frequency = document_frequencies(content.emphasis)
        self.fluency = _fluency(phrases) * content.commonness
        self._shown: dict[int, tuple[str, frozenset[int]]] = {}
        rarity = np.log((phrases.corpus.size + 1) / self.frequency)
        worth = rarity * self.fluency * np.minimum(np.log1p(self.frequency) / 3, 1)  # a phrase in wide use is a term
        scores = with_data(self.emphasis, self.emphasis.data * worth[self.emphasis.indices])
        self._best = largest(scores, _CANDIDATES)

    def key_phrases(self, profile: int, count: int = 8) -> list[str]:
        return self.distinct(self._best[profile].tolist(), count)

    def shared(self, profile: int, others: Array, count: int = 3) -> Iterator[list[str]]:
        """For each of the others, the profile's best phrases that it has too."""
        rank = {phrase: place for place, phrase in enumerate(self._best[profile].tolist())}
        own = set(rank)
        for theirs in self._best[others].tolist():
            yield self.distinct(sorted(own.intersection(theirs), key=rank.__getitem__), count)

    def distinct(self, candidates: Iterable[int], count: int) -> list[str]:
        """The first phrases that repeat no word of an earlier one. A negative number ends the candidates."""
        chosen: list[str] = []
        used: set[int] = set()
        for phrase in candidates:
            if phrase < 0 or len(chosen) == count:
                break
            text, terms = self.shown(phrase)
            if used.isdisjoint(terms):
                chosen.append(text)
                used |= terms
        return chosen

    def shown(self, phrase: int) -> tuple[str, frozenset[int]]:
        """A phrase as it is most often written, and its terms."""
        if phrase not in self._shown:
            terms = frozenset(self.phrases.corpus.term_of[self.phrases.spellings(phrase)].tolist()) - {-1}
            self._shown[phrase] = self.phrases.text(phrase), terms
        return self._shown[phrase]


def _fluency(phrases: Phrases) -> Array:
    """How much each phrase reads as a whole noun phrase, judged without a tagger from the tokens around it.

    A noun phrase often ends a clause or an item of a list, which verbs and adjectives seldom do, and a fragment
    such as "estate investment" hardly ever follows a stop word.
    """
    corpus = phrases.corpus
    closes = np.array([not word[0].isalnum() or word in ("and", "or") for word in corpus.spellings], bool)
    after = corpus.spelling[phrases.start + phrases.length[phrases.phrase]]
    ending = phrases.share(closes[after] + 0.2 * (corpus.term_of[after] < 0))
    opening = phrases.share(corpus.term_of[corpus.spelling[phrases.start - 1]] < 0)
    whole = np.clip(ending / 0.3, 0.1, 1) * np.clip(opening / 0.25, 0.1, 1)
    return np.asarray(whole * np.array([0, 1, 1.5, 1.4])[phrases.length])
