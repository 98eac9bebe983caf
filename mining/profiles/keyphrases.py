"""Key phrase selection. Each phrase is shown in the surface form that the profiles concerned use."""

from collections.abc import Iterable
from functools import cache

import numpy as np

from mining.algorithms.kmeans import sparse_sums
from mining.algorithms.vectors import Array, largest, scale_columns
from mining.profiles.furniture import is_section_name
from mining.similarity.content import Index
from mining.text.phrases import Phrases

_CANDIDATES = 60
_SENTENCE_ENDS = frozenset(".;:!?)。")


class Keyphrases:
    def __init__(self, index: Index) -> None:
        self.phrases = phrases = index.phrases
        self.shown = cache(self._shown)
        ends_sentence = phrases.corpus.tokens_that(_SENTENCE_ENDS.__contains__)[phrases.end]
        self.fluency = _fluency(phrases, ends_sentence) * index.commonness
        # Of "manufactures" and "manufacturing" only the noun ends sentences; lower case is the neutral form.
        lower = phrases.corpus.tokens_that(str.islower)[phrases.start]
        plural = phrases.corpus.tokens_that(lambda word: word.endswith("s"))[
            phrases.end - 1
        ]  # labels read better as plurals
        self._votes = phrases.counts((0.03 + ends_sentence) * (0.2 + lower) * (1 + 1.5 * plural), by_form=True).tocsc()
        established = np.minimum(np.log1p(index.frequency) / 3, 1)  # a phrase in wide use is probably a domain term
        score = (index.idf * self.fluency * established)[phrases.phrase_of]
        self._best = largest(scale_columns(index.emphasis_by_form(), score), _CANDIDATES)
        self._best_phrases = np.append(phrases.phrase_of, [-1])[self._best]
        self._rank = np.full(len(phrases) + 1, _CANDIDATES)  # scratch: each phrase's rank in one profile's best
        self._ranks = np.arange(_CANDIDATES)[::-1]

    def key_phrases(self, profile: int, count: int = 8) -> list[str]:
        return self.distinct(self._best[profile].tolist(), count)

    def shared(self, profile: int, others: Array, count: int = 3) -> list[list[str]]:
        """For each of the others, the profile's best phrases that it has too."""
        own, forms = self._best_phrases[profile, ::-1], np.append(self._best[profile], [-1])
        self._rank[own] = self._ranks
        ranks = np.sort(self._rank[self._best_phrases[others]])[:, : 3 * count]
        self._rank[own] = _CANDIDATES
        return [self.distinct(common, count) for common in forms[ranks].tolist()]

    def forms(self, profiles: Array, labels: Array, phrases: Array) -> Array:
        """Each cluster's preferred form of the phrases in its row; -1 stays -1."""
        candidates = np.flatnonzero(np.isin(self.phrases.phrase_of, phrases, kind="table"))
        votes = sparse_sums(self._votes[:, candidates].tocsr()[profiles], labels)
        found, best = np.full_like(phrases, -1), np.full(len(self.phrases) + 1, -1)
        for cluster, wanted in enumerate(phrases):
            cells = slice(*votes.indptr[cluster : cluster + 2])
            forms = candidates[votes.indices[cells][np.argsort(votes.data[cells], kind="stable")]]
            best[self.phrases.phrase_of[forms]] = forms  # the last assignment, with the most votes, wins
            found[cluster] = best[wanted]
        return found

    def distinct(self, forms: Iterable[int], count: int) -> list[str]:
        """The first forms that repeat no word of an earlier one. A negative number ends them."""
        chosen: list[str] = []
        used: set[int] = set()
        for form in forms:
            if form < 0:
                break
            text, terms = self.shown(form)
            if used.isdisjoint(terms) and not is_section_name(text):
                chosen.append(text)
                if len(chosen) == count:
                    break
                used |= terms
        return chosen

    def _shown(self, form: int) -> tuple[str, frozenset[int]]:
        """A form's text and its terms."""
        terms = self.phrases.corpus.term_of[self.phrases.spellings(form)].tolist()
        return self.phrases.text(form), frozenset(terms) - {-1}


def _fluency(phrases: Phrases, ends_sentence: Array) -> Array:
    """How likely each phrase is to be a whole noun phrase, estimated without a tagger from the adjacent tokens.

    A noun phrase often ends a sentence or an item of a list, which verbs and adjectives seldom do, and a fragment
    such as "estate investment" hardly ever follows a stop word.
    """
    corpus = phrases.corpus
    gap = corpus.term < 0
    pause = corpus.tokens_that(lambda word: not word[0].isalnum() or word in ("and", "or"))
    ending = phrases.mean(0.5 * ends_sentence + 0.5 * pause[phrases.end] + 0.15 * gap[phrases.end])
    whole = np.clip(ending / 0.22, 0.1, 1) * np.clip(phrases.mean(gap[phrases.start - 1]) / 0.25, 0.1, 1)
    is_code = (
        phrases.mean(
            corpus.tokens_that(lambda word: not word.isalpha() and sum(map(str.isdigit, word)) > 1)[phrases.start]
        )
        > 0
    )
    short = phrases.mean(corpus.tokens_that(lambda word: len(word) < 3 and word.islower())[phrases.start])
    return np.asarray(whole * ~is_code * (1 - 0.8 * short) * np.array([0, 1, 1.5, 1.4])[phrases.length])
