"""Finds the groups of logos on a page, with the names that they show and the text over them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from mining.stakeholders.common_words import is_ordinary
from mining.stakeholders.picture_names import LOGO, name_in_description, name_in_file
from mining.stakeholders.sections import HEADINGS, ancestors, caption
from mining.stakeholders.text_names import JOB_TITLE
from mining.text.html_tree import text_of

_SMALLEST = 3  # pictures in a wall
_MAX_PICTURES = 600  # of a page
_DEPTH = 8  # elements between a picture and its wall
_PICTURES = "img, svg[aria-label], svg > title, div[role=img], span[role=img]"
_PHOTO = re.compile(r"\.jpe?g|avatar|headshot|portrait|photo|author|profile", re.I)
_ICON = re.compile(r"icon|flag", re.I)


class Logo(NamedTuple):
    name: str
    href: str  # of the link around it, or ""
    marked: bool  # its own markup calls it a logo
    described: bool  # and so does its description or file name
    captioned: bool  # it has text beside it, as under an icon


class Wall(NamedTuple):
    logos: list[Logo]
    caption: list[str]  # nearest first
    markup: str  # the classes and ids around it, nearest first
    marked: bool  # the markup calls most of its pictures logos


class _Picture(NamedTuple):
    node: LexborNode
    parents: list[LexborNode]
    description: str
    address: str


def find_walls(tree: LexborHTMLParser) -> Iterator[Wall]:
    for container, pictures in _groups(tree):
        for first, run in _runs(container, pictures):
            if wall := _wall(first, container, run):
                yield wall


def _pictures(tree: LexborHTMLParser) -> Iterator[_Picture]:
    for node in tree.css(_PICTURES)[:_MAX_PICTURES]:
        given = node.attributes
        description = given.get("alt") or given.get("aria-label") or given.get("title") or ""
        if node.tag == "title":
            description, node = node.text(), node.parent or node
        address = given.get("data-src") or given.get("data-lazy-src") or given.get("src") or given.get("srcset") or ""
        parents = list(islice(ancestors(node), _DEPTH))
        yield _Picture(node, parents, description[:200], "" if address.startswith("data:") else address[:500])


def _groups(tree: LexborHTMLParser) -> list[tuple[LexborNode, list[_Picture]]]:
    """Each picture goes to the nearest element with several different ones. Carousels repeat theirs."""
    pictures = list(_pictures(tree))
    inside: dict[int, set[str]] = defaultdict(set)
    for picture in pictures:
        for parent in picture.parents:
            inside[parent.mem_id].add(picture.description or picture.address)
    groups: dict[int, tuple[LexborNode, list[_Picture]]] = {}
    for picture in pictures:
        for depth, parent in enumerate(picture.parents):
            if len(inside[parent.mem_id]) >= _SMALLEST:
                groups.setdefault(parent.mem_id, (parent, []))[1].append(
                    picture._replace(parents=picture.parents[:depth])
                )
                break
    return list(groups.values())


def _runs(container: LexborNode, pictures: list[_Picture]) -> Iterator[tuple[LexborNode, list[_Picture]]]:
    """Split a group at the headings between its pictures. Each run comes with its first element."""
    by_child = defaultdict(list)
    for picture in pictures:
        by_child[_item(picture).mem_id].append(picture)
    run: list[_Picture] = []
    for child in container.iter():
        own = by_child.get(child.mem_id, [])
        if run and child.css_first("h1, h2" if own else HEADINGS):
            yield _item(run[0]), run
            run = []
        run += own
    if run:
        yield _item(run[0]), run


def _item(picture: _Picture) -> LexborNode:
    """The child of the wall that holds the picture."""
    return picture.parents[-1] if picture.parents else picture.node


def _wall(first: LexborNode, container: LexborNode, pictures: list[_Picture]) -> Wall | None:
    """The wall, unless the pictures are photographs, icons or illustrations."""
    files = defaultdict(set)
    for picture in pictures:
        files[picture.description].add(picture.address)
    # A description that many different pictures share is the template's.
    pictures = [it._replace(description="") if len(files[it.description]) > 4 else it for it in pictures]
    distinct = list({picture.description or picture.address: picture for picture in pictures}.values())
    logos = [logo for picture in distinct if (logo := _logo(picture))]
    if not logos:
        return None
    around = [container, *ancestors(container)][:4]
    markup = " ".join(_markup(node) for node in around if node.tag not in ("body", "main"))
    marked = sum(logo.marked for logo in logos) * 2 >= len(distinct)
    if not marked:
        in_logo_list = bool(LOGO.search(_markup(container)))
        distinctive = sum(not is_ordinary(logo.name) for logo in logos)
        in_cards = sum(len(text_of(_item(picture))) > 40 for picture in distinct) * 2 > len(distinct)
        if in_cards or len(logos) < _SMALLEST or len(logos) * 2 < len(distinct) or distinctive * 5 < len(logos) * 2:
            logos = [logo for logo in logos if logo.marked]
        marked = in_logo_list and len(logos) >= _SMALLEST
    if len(logos) < _SMALLEST:
        logos = [logo for logo in logos if logo.described]
    return Wall(logos, caption(first), markup, marked) if logos else None


def _logo(picture: _Picture) -> Logo | None:
    name = name_in_description(picture.description)
    if not name and (len(picture.description.split()) < 4 or LOGO.search(picture.description)):
        name = name_in_file(picture.address)
    if not name:
        return None
    file = picture.address.rpartition("/")[2]
    own = f"{picture.description} {file} {_markup(picture.node)}"
    marked = bool(LOGO.search(f"{own} {picture.address} {' '.join(map(_markup, picture.parents[:2]))}"))
    described = bool(LOGO.search(f"{picture.description} {file}"))
    text = "" if described else text_of(_item(picture))
    if not described:
        if _ICON.search(own) and is_ordinary(name):
            return None
        if _PHOTO.search(own) and not marked:
            return None
        if " " in name and name in text and JOB_TITLE.search(text):
            return None
    link = next((parent for parent in picture.parents if parent.tag == "a"), None)
    return Logo(name, (link and link.attributes.get("href")) or "", marked, described, bool(text))


def _markup(node: LexborNode) -> str:
    given = node.attributes
    return f"{given.get('class') or ''} {given.get('id') or ''}"[:200]
