"""A pair is a company and one other site, with all that their pages say of each other."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from mining.stakeholders.mentions import Mention, Place, Reader, locate
from mining.stakeholders.names import Gazetteer, Party, label_of, names_in_title, squash

TEXT_CHARACTERS = 10_000  # of a page, for cues to its kind and for term counts
_MENTIONS = 12  # in each direction
_REPEATS = 3  # of a name, on a page that links to its owner
_EDGES = " \n.,;:!?()'’\"“”"


class Link(NamedTuple):
    site: str  # the one that it leads to
    anchor: str
    context: str
    heading: str
    region: str


@dataclass(slots=True)
class Page:
    url: str
    site: str
    title: str
    text: str
    organization: str = ""  # the name that the page gives its owner
    headings: str = ""  # one a line, like the next
    alt_text: str = ""
    schema_type: str = ""  # of its owner, in schema.org's terms
    original: int = 0  # equal for copies of one page
    links: list[Link] = field(default_factory=list)


@dataclass(slots=True)
class Pair:
    company: Party
    site: str
    mentions: list[Mention] = field(default_factory=list)
    page: Page | None = None  # one of the other site's own, which tells what kind of site it is

    @property
    def key(self) -> tuple[str, str]:
        return self.company.sites[0], self.site


def inbound_pair(company: Party, pages: Sequence[Page], vocabulary: Collection[str]) -> Pair:
    """From the pages of one site, each with its links to the company."""
    pair = Pair(company, pages[0].site, page=pages[0])
    names = [name for page in pages for name in (page.organization, *names_in_title(page.title, page.site)) if name]
    owner, said = Party([pair.site], names), set[object]()
    for page in pages:
        reader = Reader(page.url, page.title, owner, company, True, vocabulary)
        for place in _naming(page, company):
            _add(pair.mentions, reader, place, said)
    return pair


def outbound_pairs(
    company: Party, pages: Iterable[Page], gazetteer: Gazetteer, vocabulary: Collection[str]
) -> Iterator[Pair]:
    """From the company's own pages: one pair for each site that they link to or name."""
    places: dict[str, list[tuple[Page, Place]]] = defaultdict(list)
    unlinked, seen = [], set[str]()
    pages = list(pages)
    for page in pages:
        for link in page.links:
            places[link.site].append((page, _linked(page, link)))
        unlinked += [(page, *found) for found in _named(page, gazetteer, seen)]
    plain_words = set(" ".join(seen).split()) if unlinked else set()
    for page, site, place in unlinked:
        if not _is_plain_word(place, plain_words, vocabulary):
            places[site].append((page, place))
    for site, found in places.items():
        if not _is_own(site, company):
            named, pair, said = Party([site]), Pair(company, site), set[object]()
            for page, place in sorted(found, key=lambda mention: not mention[1].main):
                _add(pair.mentions, Reader(page.url, page.title, company, named, False, vocabulary), place, said)
            yield pair


def _add(mentions: list[Mention], reader: Reader, place: Place, said: set[object]) -> None:
    """A footer says the same on every page, and a linked name is also found as plain text."""
    words = (place.text[max(place.start - 40, 0) : place.start], place.label, place.heading)
    if len(mentions) < _MENTIONS and words not in said:
        said.add(words)
        mentions.append(reader.read(place))


def _is_own(site: str, company: Party) -> bool:
    """One of its domains, or its account on a platform."""
    return site in company.sites or ("/" in site and squash(label_of(site)) in company.keys)


def _linked(page: Page, link: Link) -> Place:
    return locate(page.text, link.anchor, link.context, link.heading, link.region == "main")


def _naming(page: Page, company: Party) -> Iterator[Place]:
    """The page's links to the company, then other places that name it: the link is often a bare logo."""
    linked = [_linked(page, link) for link in page.links[:_MENTIONS]]
    yield from linked
    taken = [(place.start, place.end) for place in linked if place.text is page.text]
    anchors = [link.anchor for link in page.links[:_MENTIONS] if squash(link.anchor) in company.keys]
    for name in dict.fromkeys([*anchors, *company.names]):
        end = 0
        for _ in range(_REPEATS + 1):
            if (start := page.text.find(name, end)) < 0:
                break
            end = start + len(name)
            whole = not name.isascii() or not (page.text[start - 1 : start] + page.text[end : end + 1]).strip(_EDGES)
            if whole and all(end <= first or start >= last for first, last in taken):
                taken.append((start, end))
                yield Place(page.text, start, end, name, "", False)


def _named(page: Page, gazetteer: Gazetteer, seen: set[str]) -> Iterator[tuple[str, Place]]:
    """Each site that the page names in a line not seen before, or in the description of an image."""
    headings, heading, start = set(page.headings.splitlines()), "", 0
    linked = {link.site for link in page.links}
    for line in page.text.split("\n"):
        if line not in seen:
            seen.add(line)
            for first, last, site in gazetteer.find(line):
                if site not in linked or last - first < len(line):
                    yield site, Place(page.text, start + first, start + last, line[first:last], heading, True)
        heading = line if line in headings else heading
        start += len(line) + 1
    # Where an image stands is not known, so all the page's headings speak for it.
    heading = ", ".join(page.headings.splitlines())[:300]
    for line in page.alt_text.splitlines():
        name = line.removesuffix(" logo").removesuffix(" Logo")
        for first, last, site in gazetteer.find(name[:1].upper() + name[1:]):
            if site not in linked and (first, last) == (0, len(name)):
                yield site, Place("", 0, 0, line, heading, True)


def _is_plain_word(place: Place, plain_words: set[str], vocabulary: Collection[str]) -> bool:
    """Careers in a menu is not careers.com: a name has its capital even where a plain word would not."""
    word = place.label.lower()
    opens = place.start == 0 or place.text[place.start - 1] == "\n" or place.text[place.start - 2] in ".!?"
    return opens and word != place.label and " " not in word and (word in vocabulary or word in plain_words)
