"""Which phrases can stand alone as a name, judged without a tagger from their endings and the tokens around them."""

import re
from functools import cache, cached_property

import numpy as np

from mining.algorithms.vectors import Array
from mining.text import words
from mining.text.corpus import Corpus
from mining.text.phrases import Phrases

_NOT_A_NOUN = re.compile(
    r".{3,}(?:ical|[iu]al|[^aeio]ral|onal|ntal|[^t]ive|[^nr]tive|ous|[ai]ble|[^e]ed|[^pbi]ly|ful|less|ize|ish|est|ic)|known|based|made|driven|grown|built"
)
_PLURAL_OR_VERB = re.compile(r"(?!sales|sports|news).*[^scu]s")  # "distributes seeds": a modifier is seldom plural
_BEFORE_VERBS = frozenset({"to", "we", "you", "it", "they", "that", "which", "who", "can", "will", "also"})
_AFTER_VERBS = frozenset({"the", "a", "an", "your", "their", "our", "its", "you", "them"})
_MAX_VERB_SHARE = 0.3
_LINKING_WORDS = frozenset({"and", "of", "und", "et", "de", "y", "e", "di", "の"})
_VAGUE = frozenset(
    words.terms(
        "company corporation business group brand product service solution system platform technology team customer"
        " client user people industry market segment operation provider leader world global official home page site"
        " website navigation menu content information news experience quality innovation time year day way work need"
        " help use offer provide make build new best better great free easy real open online digital high large small"
        " full top support tool process project program feature management development subsidiary addition result"
        " distribute sell engage operate produce detect deliver create success practice history future application"
        " homepage search arrow country generation enterprise firm name piece significant medium sized",
        "en",
    )
)
_CHINESE_PARTICLES = frozenset("的和与及或是了在为等于也都这该其个")
_MAX_SAME_NEIGHBOUR = 0.6


class NounPhrases:
    def __init__(self, phrases: Phrases) -> None:
        self._phrases = phrases
        self.is_whole = cache(self._is_whole)
        self.is_name = cache(self._is_name)

    def _is_name(self, form: int) -> bool:
        """Whether a form is a noun phrase that says something. Only English is tested for its parts of speech."""
        corpus, spellings = self._phrases.corpus, self._phrases.spellings(form)
        tokens = [corpus.spellings[spelling].lower() for spelling in spellings]
        if len(tokens) == 3 and corpus.term_of[spellings[1]] < 0 and tokens[1] not in _LINKING_WORDS:
            return False
        if corpus.languages[spellings[0]] != "en" or not tokens[-1].isascii():
            return True
        return not (
            _VAGUE.issuperset(words.terms(" ".join(tokens), "en"))
            or _NOT_A_NOUN.fullmatch(tokens[-1])
            or (len(tokens) > 1 and tokens[1] not in _LINKING_WORDS and _PLURAL_OR_VERB.fullmatch(tokens[0]))
            or self._verb_share[spellings].max() > _MAX_VERB_SHARE
        )

    def _is_whole(self, form: int) -> bool:
        """Whether a form begins and ends at the boundaries of words, in a script that does not mark them.

        Part of a word mostly has the same character beside it, and a whole word has various ones.
        """
        phrases = self._phrases
        if all(phrases.corpus.spellings[spelling].isascii() for spelling in phrases.spellings(form)):
            return True
        text = phrases.text(form)
        if not (words.is_paired(text[0]) or words.is_paired(text[-1])):
            return True
        if not _CHINESE_PARTICLES.isdisjoint(text):
            return False
        order, ends = self._occurrences
        starts = phrases.start[order[ends[form] : ends[form + 1]]]
        last = starts + phrases.length[phrases.phrase_of[form]] - 1
        return not (self._continues(starts - 1, starts) or self._continues(last, last + 1))

    def _continues(self, left: Array, right: Array) -> bool:
        """Whether most of these pairs of neighbouring tokens are the same three characters of one run."""
        corpus = self._phrases.corpus
        pairs, counts = np.unique(corpus.spelling[np.column_stack([left, right])], axis=0, return_counts=True)
        first, second = (corpus.spellings[spelling] for spelling in pairs[counts.argmax()])
        overlap = words.is_paired(second) and first[-1] == second[0] and _CHINESE_PARTICLES.isdisjoint(first + second)
        return bool(overlap and counts.max() > _MAX_SAME_NEIGHBOUR * len(left))

    @cached_property
    def _occurrences(self) -> tuple[Array, Array]:
        """The occurrences in the order of their forms, and where each form's begin."""
        form = self._phrases.form
        return np.argsort(form, kind="stable"), np.concatenate([[0], np.cumsum(np.bincount(form))])

    @cached_property
    def _verb_share(self) -> Array:
        """For each spelling of a term, the share of its uses that follow "to" or "we", or precede an article."""
        corpus = self._phrases.corpus
        before, after = (_tokens_among(corpus, cues) for cues in (_BEFORE_VERBS, _AFTER_VERBS))
        uses = np.zeros(len(corpus.term_of), int)
        np.add.at(uses, corpus.spelling, 1)  # `bincount` would copy every token, at the map's peak of memory
        as_verb = np.bincount(corpus.spelling[np.roll(before, 1) | np.roll(after, -1)], minlength=len(uses))
        return np.asarray(as_verb / (uses + 1) * (corpus.term_of >= 0))


def _tokens_among(corpus: Corpus, wanted: frozenset[str]) -> Array:
    return corpus.tokens_that((wanted | {word.capitalize() for word in wanted}).__contains__)
