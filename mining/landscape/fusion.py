"""One vector for each profile, from its text and its links. Links count as far as they agree with the text."""

import numpy as np

from mining.landscape.content import Content, centred
from mining.landscape.links import Links
from mining.landscape.neighbours import averaging, nearest
from mining.landscape.tree import reach
from mining.text.vectors import Array, inverse, unit

EVEN_AGREEMENT = 0.42  # at this agreement a profile's linked sites weigh as much as its own text
STRUCTURE_WEIGHT = 0.2
MINORITY = 0.25  # a language with less than this share of the commonest one's profiles
FOREIGN_TRUST = 0.05


def fuse(content: Content, links: Links) -> Array:
    """Unit rows. Each profile needs text or links."""
    text = content.vectors
    alike = nearest(text, reach(len(text), 10))
    own = unit(text + 0.8 * (averaging(alike.graph(10)) @ text)) * text.any(axis=1)[:, None]
    if not links.degree.any():
        return own
    trust = _trust(content, links)
    weight = min(agreement(text, trust, links, alike.score) / EVEN_AGREEMENT, 1.5) ** 3
    own, spread = own * trust, own * trust
    for _ in range(2):  # a second round reaches those whose neighbours have no text either
        around = links.total(spread) * inverse(links.degree)[:, None]
        spread = own + (1 - trust) * around
    blend = own + np.maximum(weight, 1 - trust) * around
    known = np.minimum(trust + links.total(trust) * inverse(links.degree)[:, None], 1)
    structure = min(STRUCTURE_WEIGHT * weight * trust.mean() + (1 - trust.mean()) ** 2, 1) + 0.01
    return unit(np.hstack([unit(blend) * known, structure * centred(links.vectors())])).astype(np.float32)


def agreement(text: Array, trust: Array, links: Links, nearest_scores: Array) -> float:
    """How alike in text linked profiles are: 0 if no more than any two, 1 if as much as nearest neighbours."""
    linked = (text * trust * links.total(text * trust)).sum(axis=1)
    pairs = (trust * links.total(trust))[:, 0]
    each = inverse(links.degree)  # every profile has one vote, however many links
    best = (nearest_scores * trust).mean() / max(trust.mean(), 1e-9)
    return float(max(linked @ each, 0) / max(pairs @ each * best, 1e-9))


def _trust(content: Content, links: Links) -> Array:
    """How far each profile's own text can place it. Text in a rare language resembles only that language."""
    _, language = np.unique(content.language, return_inverse=True)
    speakers = np.bincount(language, content.richness)
    native = (speakers >= MINORITY * speakers.max())[language]
    guided = links.total((native * content.richness)[:, None])[:, 0] > 1e-3
    trust = np.maximum(content.richness, 1e-3) * np.where(~native & guided, FOREIGN_TRUST, 1)
    return np.asarray(trust[:, None], np.float32)
