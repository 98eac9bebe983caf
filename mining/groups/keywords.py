"""Drawing keywords from what is written about people."""

from collections.abc import Iterable
from itertools import chain, zip_longest

import numpy as np

from mining.landscape.content import read_content
from mining.landscape.wording import Wording
from mining.text.corpus import Document, read_corpus
from mining.text.phrases import find_phrases
from mining.text.vectors import largest, with_data

_CANDIDATES = 60
_FOR_EACH = 10
_ORDINARY = 0.5  # below this commonness a phrase is a proper name, and often somebody's


def shared_key_phrases(people: Iterable[Document]) -> list[str]:
    """Phrases that two people or more have: everybody's best, then everybody's second best, and so on."""
    phrases = find_phrases(read_corpus(people))
    if not len(phrases):
        return []
    content = read_content(phrases)
    wording = Wording(phrases, content)
    # Largest for a phrase that a good many have, and still small for one that all have.
    spread = np.log(wording.frequency) * np.log((phrases.corpus.size + 1) / wording.frequency)
    worth = spread * wording.fluency * (content.commonness >= _ORDINARY)
    best = largest(with_data(content.emphasis, content.emphasis.data * worth[content.emphasis.indices]), _CANDIDATES)
    each = (wording.distinct(candidates, _FOR_EACH) for candidates in best.tolist())
    return list(dict.fromkeys(filter(None, chain.from_iterable(zip_longest(*each)))))
