"""Features of pages and profiles: text, and for pages also the URL and inbound links."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import unquote

import numpy as np
from scipy import sparse

from mining.algorithms.neighbours import averaging, nearest
from mining.algorithms.vectors import Array, Sparse, count_terms, document_frequencies, int32_indices, tfidf, unit_rows
from mining.similarity.content import Content, Index, index_phrases, read_content
from mining.similarity.sentences import across_languages, are_home_pages, suits_english_encoder, with_english_sentences
from mining.text import words
from mining.text.corpus import Corpus, Document, Field, Passage
from mining.text.encoder.stored import EncoderSource
from mining.text.phrases import find_phrases

NEIGHBOURS = 15

_EMBEDDING_SHARE = 0.5
_LEAD_TOKENS = 40  # tokens
_INDEX_FILE = re.compile(r"(?<![^/])(index|home|welcome|default)\.\w+$")


@dataclass(frozen=True)
class Collection:
    """All items to classify, labelled or not. No field depends on the labels."""

    stems: list[str]
    stem_weights: Sparse  # items by stems
    content: Content
    vectors: Array
    features: Sparse
    neighbours: Sparse  # multiplying by it replaces each row with the mean of its nearest neighbours

    def neighbour_weight(self, classes: int) -> float:
        """The weight of neighbour smoothing, which is low while classes are smaller than a neighbourhood."""
        return min(len(self.vectors) / (classes * NEIGHBOURS * 2), 1)


def of_profiles(
    corpus: Corpus, names: Sequence[str], encoders: EncoderSource, *, has_rest_class: bool = False
) -> Collection:
    """A rest class needs cosines that mean the same in any market, which an encoder gives even for descriptions."""
    index, blocks = _index(corpus)
    content = read_content(index)
    if are_home_pages(content, corpus) or (has_rest_class and suits_english_encoder(content)):
        content = with_english_sentences(content, corpus, encoders)
    blocks.append(0.3 * _weighted(_plain_words(name) for name in names))
    return _collection(index, across_languages(content, index, encoders), blocks)


def of_pages(
    corpus: Corpus,
    urls: Sequence[str],
    titles: Sequence[str],
    links: Iterable[tuple[int, int, str]],
    encoders: EncoderSource,
) -> Collection:
    """`links` are (source, target, anchor text), with indices into the corpus."""
    anchors: list[set[str]] = [set() for _ in urls]
    edges = set()
    for source, target, anchor in links:
        anchors[target].add(anchor)
        edges.add((target, source))
    rows, columns = np.array(list(edges), int).reshape(-1, 2).T
    linking = Sparse((np.ones(len(rows)), (rows, columns)), (len(urls), len(urls)))
    by_title = _weighted(map(_plain_words, titles))
    extras = [
        0.5 * by_title,
        0.7 * _weighted(map(url_terms, urls)),
        0.5 * _weighted(_plain_words(" ".join(sorted(texts))) for texts in anchors),
        0.5 * unit_rows(linking @ by_title),  # a page listed under "Faculty" is likely a professor's
    ]
    index, blocks = _index(corpus)
    return _collection(index, across_languages(read_content(index), index, encoders), blocks + extras)


def page_document(title: str, headings: str, text: str, language: str | None) -> Document:
    language = words.guess_language(text, language)
    fields = ((title, Field.TITLE), (text, Field.BODY), (headings, Field.HEADING))
    return [Passage(part, field, language) for part, field in fields]


def url_terms(url: str) -> Iterator[str]:
    """The words and shape of a URL. /people/~ann/ and /people/~bob/index.html have the same shape."""
    _, _, host, rest = unquote(url).lower().split("/", 3)
    path, question_mark, query = rest.partition("?")
    segments = _INDEX_FILE.sub("", path).split("/")
    shapes = [re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", segment)) for segment in segments]
    yield from _plain_words(f"{' '.join(segments)} {query}")
    yield from (f"depth {len(segments)}", f"shape {'/'.join(shapes)}{question_mark}", f"file {shapes[-1]}")
    yield f"tail {'/'.join(shapes[-2:])}"
    yield from (f"host {part}" for part in host.split(".")[:-2] if part != "www")
    for index, segment in zip(("last", "parent"), filter(None, reversed(segments)), strict=False):
        yield from (f"{index} {word}" for word in _plain_words(segment))


def _index(corpus: Corpus) -> tuple[Index, list[Sparse]]:
    """The index, and the features of words, of pairs and of the opening words."""
    phrases = find_phrases(corpus, longest=2)
    index = index_phrases(phrases)
    lead = phrases.counts(((corpus.position < _LEAD_TOKENS) & (corpus.field == Field.BODY))[phrases.start])
    lead.eliminate_zeros()
    phrases.release()
    single, pairs = index.emphasis[:, : corpus.term_count], index.emphasis[:, corpus.term_count :]
    return index, [_shared_tfidf(single), 0.8 * _shared_tfidf(pairs), 0.4 * _shared_tfidf(lead)]


def _collection(index: Index, content: Content, blocks: list[Sparse]) -> Collection:
    stems, vectors = index.phrases.corpus.stems, content.vectors(_EMBEDDING_SHARE)
    if content.sentences or content.comparable:  # words learned in one language say nothing of another
        blocks.append(Sparse(vectors))
    neighbours = averaging(nearest(vectors, NEIGHBOURS).graph(NEIGHBOURS))
    features = Sparse(sparse.hstack([int32_indices(block) for block in blocks]))
    return Collection(stems, index.emphasis[:, : len(stems)], content, vectors, features, neighbours)


def _plain_words(text: str) -> list[str]:
    """Keeps stop words and maps digits to 0: in a title or URL, "my" and "cs000" indicate the page's role."""
    return [word for chunk in text.lower().split() for word in _chunk_words(chunk)]


@lru_cache(maxsize=100_000)
def _chunk_words(chunk: str) -> list[str]:
    stem = words.stemmer("en")
    tokens = words.tokens(re.sub(r"\d+", lambda digits: f" {'0' * len(digits[0])} ", chunk))
    return [stem(token) or token for token in tokens if token.isalnum()]


def _weighted(documents: Iterable[Iterable[str]]) -> Sparse:
    return _shared_tfidf(count_terms(documents)[0])


def _shared_tfidf(counts: Sparse) -> Sparse:
    """TF-IDF over the terms that occur in at least two documents; the others cannot generalise."""
    return tfidf(counts[:, document_frequencies(counts) > 1])
