"""The type of each pair, how sure it is, and the words that justify it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mining.stakeholders.evidence import Evidence, type_scores, weigh
from mining.stakeholders.lexicon import TYPES, Lexicon
from mining.stakeholders.pairs import Pair
from mining.text.vectors import Array

if TYPE_CHECKING:  # scikit-learn is slow to import, and needed only with labels
    from mining.stakeholders.learning import Model

_UNSURE = 0.3  # a likeliest type below this probability is given as unknown
_SURE = 0.9
_CUES_SHOWN = 3


class Verdict(NamedTuple):
    company: str
    site: str
    type: str
    confidence: float
    source: str
    direction: str
    url: str
    quote: str
    cues: str


def judge(pairs: Sequence[Pair], lexicon: Lexicon, model: "Model | None" = None) -> list[Verdict]:
    if not pairs:
        return []
    evidence = [weigh(pair, lexicon) for pair in pairs]
    odds = np.exp([type_scores(found) for found in evidence])
    by_lexicon = map(_likeliest, odds / odds.sum(axis=1, keepdims=True))
    if model is None:
        cases = zip(pairs, evidence, by_lexicon, strict=True)
        return [_verdict(pair, found, *cued, "lexicon") for pair, found, cued in cases]
    taught = {TYPES[label] for label in set(model.labels)}
    by_model = map(_likeliest, model.probabilities(pairs, evidence))
    verdicts = []
    for pair, found, cued, learned in zip(pairs, evidence, by_lexicon, by_model, strict=True):
        # Labels say nothing of a type or a direction that they lack, so there the lexicon stands.
        met = any(mention.inbound in model.directions for mention in pair.mentions)
        if met and (cued[0] in taught or (cued[0] == "unknown" and learned[1] >= _SURE)):
            verdicts.append(_verdict(pair, found, *learned, "model"))
        else:
            verdicts.append(_verdict(pair, found, *cued, "lexicon"))
    return verdicts


def given(pair: Pair, lexicon: Lexicon, type_: str, source: str) -> Verdict:
    """For a type that the user has set."""
    return _verdict(pair, weigh(pair, lexicon), type_, 1, source)


def _likeliest(probabilities: Array) -> tuple[str, float]:
    best = int(probabilities.argmax()) if probabilities.max() >= _UNSURE else TYPES.index("unknown")
    return TYPES[best], float(probabilities[best])


def _verdict(pair: Pair, evidence: list[Evidence], type_: str, confidence: float, source: str) -> Verdict:
    reasons = [item for item in evidence if item.type == type_]
    mention = next((item.mention for item in reasons if item.mention), pair.mentions[0])
    cues = "; ".join(f"{item.cue.text} ({item.cue.zone})" for item in reasons[:_CUES_SHOWN])
    direction = "inbound" if mention.inbound else "outbound"
    quote = mention.quote or (pair.page.title if pair.page else "")
    return Verdict(*pair.key, type_, round(confidence, 4), source, direction, mention.url, quote, cues)
