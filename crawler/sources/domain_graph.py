"""In-links from Common Crawl's domain graph, found by three scans in constant memory.

The vertex file has lines of `id, reversed domain, hosts`, and the edge file of `source id, target id`, tab-separated.
Edges are sorted by source, so in-links need a full scan; one Aho-Corasick automaton matches all targets.
"""

import gzip
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from heapq import heappush, heappushpop
from itertools import groupby
from pathlib import Path

from ahocorasick_rs import BytesAhoCorasick

from storage.errors import UserError
from storage.web.boundaries import shared_domains

Progress = Callable[[str, float], None]  # file name, fraction read

_BLOCK = 1 << 20
_LINE_FORMATS = {
    "vertices": re.compile(rb"\d+\t[^\s]*[^\s\d][^\s]*(\t\d+)?\r?\n?"),
    "edges": re.compile(rb"\d+\t\d+\r?\n?"),
}
_READ_ERRORS = (EOFError, gzip.BadGzipFile, zlib.error)


class BrokenGraph(Exception):
    """A graph file is truncated or corrupt."""


def graph_files(folder: Path) -> tuple[Path, Path]:
    """The vertex and edge files, given their folder or the path of either one."""
    pattern = "*{}.txt*" if folder.is_dir() else re.sub("(vertices|edges).txt.*", "{}.txt*", folder.name)
    folder = folder if folder.is_dir() else folder.parent
    vertices, edges = (_only_file(folder, pattern.replace("{}", part), part) for part in _LINE_FORMATS)
    if vertices.name.partition("vertices")[0] != edges.name.partition("edges")[0]:
        raise UserError(f"{vertices.name} and {edges.name} are from different releases, so their ids do not match")
    return vertices, edges


def linking_domains(
    folder: Path, targets: Iterable[str], limit: int, progress: Progress = lambda name, share: None
) -> dict[str, list[str]]:
    """For each target that the graph has, up to `limit` domains that link to it.

    Those that link to the most targets come first. Ties are broken by a hash, to avoid alphabetical bias.
    A shared domain such as blogspot.com is left out: its one vertex stands for all the sites that it hosts.
    """
    vertices, edges = graph_files(folder)
    wanted, shared = set(targets), shared_domains()
    patterns = [b"\t%s%s" % (_reversed(domain).encode(), end) for domain in wanted | shared for end in (b"\t", b"\n")]
    found = _names(vertices, patterns, progress)
    names = {id: name for id, name in found.items() if name in wanted}
    shared_ids = {id for id, name in found.items() if name in shared}
    best: dict[bytes, list[tuple[int, int, bytes]]] = {id: [] for id in names}
    links = _lines(edges, [b"\t%s\n" % id for id in names], progress)
    for source, group in groupby(links, key=lambda link: link[0]):
        if source in shared_ids:
            continue
        linked = {link[1] for link in group} - {source}
        priority = len(linked), zlib.crc32(source), source
        for target in linked:
            (heappush if len(best[target]) < limit else heappushpop)(best[target], priority)
    sources = _names(vertices, {b"\n%s\t" % id for heap in best.values() for *_, id in heap}, progress)
    return {
        names[target]: [sources[id] for *_, id in sorted(heap, reverse=True) if id in sources]
        for target, heap in best.items()
    }


def _names(vertices: Path, patterns: Iterable[bytes], progress: Progress) -> dict[bytes, str]:
    return {id: _reversed(name.decode("ascii", "replace")) for id, name, *_ in _lines(vertices, patterns, progress)}


def _lines(path: Path, patterns: Iterable[bytes], progress: Progress) -> Iterator[list[bytes]]:
    """The fields of each line that contains a pattern. A pattern may include the line break on either side."""
    if not (wanted := list(patterns)):
        return
    search, size = BytesAhoCorasick(wanted), path.stat().st_size
    try:
        with path.open("rb") as raw, gzip.open(raw) if path.suffix == ".gz" else raw as file:
            while block := file.read(_BLOCK):
                block = b"\n%s%s\n" % (block, file.readline(_BLOCK))
                if b"\r" in block:
                    block = block.replace(b"\r", b"")
                for _, start, _ in search.find_matches_as_indexes(block):
                    yield block[block.rfind(b"\n", 0, start + 1) + 1 : block.find(b"\n", start + 1)].split(b"\t")
                progress(path.name, raw.tell() / size)
    except _READ_ERRORS:
        raise BrokenGraph(f"{path} is cut off or damaged; download it again") from None


def _only_file(folder: Path, pattern: str, part: str) -> Path:
    found = [path for path in sorted(folder.glob(pattern)) if path.name.endswith((f"{part}.txt", f"{part}.txt.gz"))]
    if not found:
        raise UserError(f"--graph: there is no file like *-domain-{part}.txt.gz in {folder}")
    if len({path.name.removesuffix(".gz") for path in found}) > 1:
        raise UserError(f"--graph: {folder} holds several releases; name the vertices file of the one to read")
    try:
        with gzip.open(found[0]) if found[0].suffix == ".gz" else found[0].open("rb") as file:
            first = file.readline(1000)
    except _READ_ERRORS:
        first = b""
    if not _LINE_FORMATS[part].fullmatch(first):
        raise UserError(f"{found[0]} does not hold the {part} of a domain graph; download it again")
    return found[0]


def _reversed(domain: str) -> str:
    return ".".join(reversed(domain.split(".")))
