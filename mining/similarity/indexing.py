"""Building a map's `ProfileIndex`."""

import numpy as np

from mining.algorithms.kmeans import Vectors
from mining.algorithms.vectors import Array, scale_columns, unit_rows
from mining.similarity.content import Content, Index, centred
from mining.similarity.profile_index import ProfileIndex

_LIGHTEST_WORD = 0.02  # in a row of unit length; a long site has thousands of lighter ones


def index_profiles(index: Index, content: Content, texts: Array, placed: Array, vectors: Vectors) -> ProfileIndex:
    """`vectors` are those of the `placed` profiles. Sparse ones are too large to keep, so `texts` stand in."""
    corpus, sentences = index.phrases.corpus, content.sentences
    dense = vectors if isinstance(vectors, np.ndarray) else texts[placed]
    fused = np.zeros((corpus.size, dense.shape[1]), np.float32)
    fused[placed] = dense
    weights = unit_rows(scale_columns(index.emphasis[:, : corpus.term_count], index.idf * index.commonness))
    weights.data[weights.data < _LIGHTEST_WORD] = 0
    weights.eliminate_zeros()
    return ProfileIndex(
        fused,
        texts,
        content.meaning,
        centred(sentences.raw) if sentences else np.zeros((corpus.size, 0)),
        weights,
        corpus.words,
        np.unique(content.language).tolist(),
        sentences.encoder.name if sentences else "",
        bool(sentences and sentences.encoder.multilingual),
    )
