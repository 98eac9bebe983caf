"""Term counts as vectors: TF-IDF and latent semantic analysis."""

from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Array = NDArray[Any]
Sparse: TypeAlias = sparse.csr_array

_THREADS = 2  # SciPy's sparse products release the GIL; narrower parts would cost more than they save
_BLOCK_ROWS, BLOCK_COLUMNS = 10_000, 20_000


def count_terms(documents: Iterable[Iterable[str]]) -> tuple[Sparse, list[str]]:
    """A documents-by-terms matrix of counts, and the term of each column."""
    ids: dict[str, int] = defaultdict(count().__next__)
    columns: list[int] = []
    ends = [0]
    for document in documents:
        columns += map(ids.__getitem__, document)
        ends.append(len(columns))
    counts = Sparse((np.ones(len(columns), np.float32), np.array(columns, int), ends), (len(ends) - 1, len(ids)))
    counts.sum_duplicates()
    return counts, list(ids)


def document_frequencies(counts: Sparse) -> Array:
    return np.bincount(counts.indices, minlength=counts.shape[1])


def tfidf(counts: Sparse) -> Sparse:
    """Unit rows of log(1 + tf) * log((N + 1) / df)."""
    idf = np.log((counts.shape[0] + 1) / np.maximum(document_frequencies(counts), 1))
    return unit_rows(with_data(counts, np.log1p(counts.data) * idf[counts.indices]))


def plain_tfidf(counts: Sparse) -> Sparse:
    """Unit rows of tf * log(N / df)."""
    idf = np.log(counts.shape[0] / np.maximum(document_frequencies(counts), 1))
    return unit_rows(scale_columns(counts, idf))


def lsa(matrix: Sparse, dimensions: int = 100, random_state: int = 0) -> Array:
    """Unit rows in the space of the leading singular vectors."""
    left, values = leading_singular(matrix, dimensions, random_state=random_state)
    return unit(left * values)


def leading_singular(matrix: Sparse, dimensions: int, rounds: int = 4, random_state: int = 0) -> tuple[Array, Array]:
    """Left singular vectors and their values, by randomised subspace iteration."""
    width, rng = min(dimensions + 10, *matrix.shape), np.random.default_rng(random_state)
    blocks = column_blocks(matrix)  # the factor with a row for each column is never held whole

    def multiplied(part: Array) -> Array:
        return np.asarray(sum(block @ (block.T @ part) for block in blocks))

    basis = np.asarray(sum(block @ rng.standard_normal((block.shape[1], width), np.float32) for block in blocks))
    with ThreadPoolExecutor(_THREADS) as pool:
        for _ in range(rounds):
            basis = np.hstack(list(pool.map(multiplied, np.array_split(_orthonormal(basis), _THREADS, axis=1))))
    basis = _orthonormal(basis)
    squares, rotation = _spectrum(block.T @ basis for block in blocks)
    return basis @ rotation[:, :dimensions].astype(np.float32), np.sqrt(squares[:dimensions]).astype(np.float32)


def column_blocks(matrix: Sparse) -> list[sparse.csc_array]:
    """The columns, `BLOCK_COLUMNS` at a time. A product with such a block reads the other factor's rows in order."""
    by_column = matrix.astype(np.float32).tocsc()
    return [by_column[:, start : start + BLOCK_COLUMNS] for start in range(0, matrix.shape[1] or 1, BLOCK_COLUMNS)]


def principal_components(vectors: Array, dimensions: int) -> Array:
    """The rows in the basis of their leading right singular vectors; centre them first for PCA."""
    return np.asarray(vectors @ _spectrum([vectors])[1][:, :dimensions].astype(vectors.dtype))


def _spectrum(stacked: Iterable[Array]) -> tuple[Array, Array]:
    """Of a tall matrix in parts: squared singular values, largest first and without zeros, and the right vectors."""
    parts = (part.astype(np.float64) for tall in stacked for part in np.array_split(tall, len(tall) // _BLOCK_ROWS + 1))
    squares, vectors = np.linalg.eigh(sum(part.T @ part for part in parts))
    kept = np.flatnonzero(squares > 1e-11 * squares.max(initial=0))[::-1]
    return squares[kept], vectors[:, kept]


def _orthonormal(tall: Array) -> Array:
    squares, vectors = _spectrum([tall])
    return np.asarray(tall @ (vectors / np.sqrt(squares)), np.float32)


def unit(vectors: Array) -> Array:
    """Dense rows scaled to length 1; zero rows stay zero."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]
    return np.asarray(vectors / np.where(lengths > 1e-12, lengths, np.inf))


def unit_rows(matrix: Sparse) -> Sparse:
    """Sparse rows scaled to length 1; zero rows stay zero."""
    return scale_rows(matrix, inverse(np.sqrt(with_data(matrix, matrix.data**2).sum(axis=1))))


def scale_rows(matrix: Sparse, factors: Array) -> Sparse:
    return with_data(matrix, matrix.data * np.repeat(factors, np.diff(matrix.indptr)))


def scale_columns(matrix: Sparse, factors: Array) -> Sparse:
    return with_data(matrix, matrix.data * factors.astype(np.float32)[matrix.indices])


def with_data(matrix: Sparse, data: Array) -> Sparse:
    """A matrix with the same sparsity pattern and these values."""
    return Sparse((data.astype(np.float32), matrix.indices.copy(), matrix.indptr.copy()), matrix.shape)


def int32_indices(matrix: Sparse) -> Sparse:
    """They take half the memory, and liblinear takes no others."""
    indices, ends = (part.astype(np.int32, copy=False) for part in (matrix.indices, matrix.indptr))
    return Sparse((matrix.data, indices, ends), matrix.shape)


def inverse(values: Array) -> Array:
    """1 / x, and 0 for 0."""
    return np.asarray(1 / np.where(values > 0, values, np.inf))


def largest(matrix: Sparse, count: int) -> Array:
    """The columns of each row's `count` largest positive values, largest first, padded with -1."""
    lengths = np.diff(matrix.indptr)
    rows = np.repeat(np.arange(matrix.shape[0]), lengths)
    # Positive floats order as their bits do, so one sort of integers orders by row and by value.
    bits = np.maximum(matrix.data, 0).astype(np.float32).view(np.int32)
    order = np.argsort((rows << 32) - bits, kind="stable")
    rank = concatenated_ranges(lengths)
    kept = (rank < count) & (bits[order] > 0)
    columns = np.full((matrix.shape[0], count), -1, np.int32)
    columns[rows[kept], rank[kept]] = matrix.indices[order[kept]]
    return columns


def last_of(group: Array, values: Array) -> Array:
    """The last value of each group; 0 for a group without any."""
    chosen = np.zeros(group.max(initial=-1) + 1, values.dtype)
    chosen[group] = values
    return chosen


def concatenated_ranges(lengths: Array) -> Array:
    """The concatenation of arange(n) for each n."""
    starts = (np.cumsum(lengths) - lengths).astype(np.int32)
    return np.asarray(np.arange(lengths.sum(), dtype=np.int32) - np.repeat(starts, lengths))
