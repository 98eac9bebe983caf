"""Computing a map from documents and links, without access to the store."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np

from mining.algorithms.centrality import betweenness, hits, pagerank
from mining.algorithms.kmeans import renumbered
from mining.algorithms.vectors import Array
from mining.communities.candidates import Candidates
from mining.communities.clusters import Cluster, Hierarchy, describe_clusters
from mining.communities.continuity import PreviousMap
from mining.communities.language import label_language
from mining.communities.subjects import subject_likelihoods
from mining.layout.positions import aligned, arrange, with_margin
from mining.map import methods
from mining.map.methods import Structure
from mining.map.options import DENSE_METHODS, MapOptions
from mining.profiles.keyphrases import Keyphrases
from mining.similarity.content import Content, Index, index_phrases, read_content
from mining.similarity.fusion import relies_on_text
from mining.similarity.indexing import index_profiles
from mining.similarity.links import Links
from mining.similarity.pairs import SimilarPair, similar_pairs
from mining.similarity.profile_index import ProfileIndex
from mining.similarity.sentences import across_languages, are_home_pages, with_english_sentences
from mining.text.corpus import Corpus
from mining.text.encoder.stored import EncoderSource
from mining.text.phrases import Phrases, find_phrases


@dataclass(frozen=True)
class Map:
    tree: Hierarchy
    clusters: list[list[Cluster]]
    positions: Array  # this and the next two have a row for every profile
    importance: Array  # PageRank, hub, authority and betweenness; NaN for a profile without a site
    key_phrases: list[list[str]]
    similar: Iterator[SimilarPair]  # computed lazily
    index: ProfileIndex | None = None


def build_map(
    index: Index, content: Content, keyphrases: Keyphrases, links: Links, options: MapOptions, previous: PreviousMap
) -> Map:
    phrases, corpus = index.phrases, index.phrases.corpus
    language, likelihoods = label_language(content, options.label_language), subject_likelihoods(index, content)
    structure = _structure(phrases, content, links, likelihoods, options, previous)
    importance = _importance(links, options.random_state)
    key_phrases = [keyphrases.key_phrases(profile) for profile in range(corpus.size)]
    if not structure:
        empty = np.zeros(0, int)
        positions = with_margin(np.zeros((0, 2)), empty, corpus.size)
        return Map(Hierarchy(empty, []), [], positions, importance, key_phrases, iter(()))
    with ThreadPoolExecutor(1) as pool:
        layout = pool.submit(_points, structure, options, previous)
        candidates = Candidates(index, content, keyphrases, structure.placed, likelihoods, language)
        del likelihoods  # labelling is the peak of memory, so nothing large is held longer than it is needed
        described = describe_clusters(structure, structure.vectors, layout.result, candidates)
    del candidates
    texts = content.vectors()
    return Map(
        *described,
        with_margin(layout.result(), structure.placed, corpus.size),
        importance,
        key_phrases,
        similar_pairs(structure.placed, structure.neighbours, texts, links, keyphrases.shared),
        index_profiles(index, content, texts, structure.placed, structure.vectors),
    )


def analyse_texts(
    corpus: Corpus, links: Links, options: MapOptions, encoders: EncoderSource
) -> tuple[Index, Content, Keyphrases]:
    index = index_phrases(find_phrases(corpus))
    with ThreadPoolExecutor(1) as pool:  # both are mostly array operations, which release the GIL
        keyphrases = pool.submit(Keyphrases, index)
        return index, _content(index, links, options, encoders), keyphrases.result()


def _content(index: Index, links: Links, options: MapOptions, encoders: EncoderSource) -> Content:
    content, corpus = read_content(index, options.random_state), index.phrases.corpus
    if options.method not in ("fused", "louvain"):  # the papers' methods go by words
        return content
    if are_home_pages(content, corpus) and relies_on_text(content, links):
        content = with_english_sentences(content, corpus, encoders)
    return across_languages(content, index, encoders)


def _importance(links: Links, random_state: int) -> Array:
    """Betweenness covers only the profiles' sites: most other sites were not crawled, so their links are unknown."""
    own, between = links.own_sites, np.zeros(links.graph.shape[0])
    between[own] = betweenness(links.graph[own][:, own], random_state)
    importance = links.sites @ np.column_stack([pagerank(links.graph), *hits(links.graph), between])
    importance[links.sites.sum(axis=1) == 0] = np.nan
    return np.asarray(importance)


def _structure(
    phrases: Phrases, content: Content, links: Links, likelihoods: Array, options: MapOptions, previous: PreviousMap
) -> Structure | None:
    if options.method == "bisecting":
        return methods.bisecting(phrases.corpus, options)
    if options.method in DENSE_METHODS:
        return methods.normalized_cut(phrases, links, options)
    start = previous.levels if previous.keeps_clusters else []
    structure = methods.fused(content, links, likelihoods, options, start)
    if structure and start and previous.same_data:  # refining again could move a borderline profile
        levels = [renumbered(labels[structure.placed]) for labels in start]
        misfits = None if structure.misfits is None else np.isin(start[0][structure.placed], previous.other_ids)
        return replace(structure, levels=levels, misfits=misfits)
    return structure


def _points(structure: Structure, options: MapOptions, previous: PreviousMap) -> Array:
    before = previous.positions[structure.placed] if previous.keeps_positions else np.full(structure.axes.shape, np.nan)
    if previous.same_data and not np.isnan(before).any():
        return np.asarray(before)
    if options.layout == "mds":
        return aligned(structure.axes, before)
    return arrange(structure.neighbours, structure.axes, before, options.random_state)
