"""A profile's document: its description and pages, without menus, legal pages and page furniture."""

import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from mining.profiles.furniture import is_furniture
from mining.profiles.legal_pages import is_legal_or_login
from mining.text.budget import Budget
from mining.text.corpus import Corpus, Document, Field, Passage
from mining.text.stored_corpus import digest_of, stored_corpus
from mining.text.words import guess_language
from storage.miners import profiles
from storage.miners.profiles import PageText, Profile

PAGE_CHARACTERS = 6_000
_INNER_PAGES = Budget(8_000_000, 400, PAGE_CHARACTERS)  # a page states its subject first


def profile_corpus(db: sqlite3.Connection, name: str, found: Sequence[Profile], budget: Budget) -> Corpus:
    """A document for each profile. The corpus is kept in the store under `name`."""
    characters = budget.each(len(found))
    inner = _INNER_PAGES.each(sum(len(profile.versions[1:]) for profile in found))

    def read(index: int) -> Document:
        return document(found[index].description, profiles.page_texts(db, found[index]), characters, inner)

    digests = [
        digest_of(each.description, each.revision, characters, len(each.versions) > 1 and inner) for each in found
    ]
    return stored_corpus(db, name, digests, read)


def document(description: str, pages: list[PageText], characters: int, inner_characters: int) -> Document:
    """About `characters` of text at most, the user's description and the home page first."""
    passages = []
    for passage in _passages(description, pages, inner_characters):
        if passage.text:
            passages.append(passage._replace(text=passage.text[:characters]))
            if (characters := characters - len(passage.text)) <= 0:
                break
    return passages


def _passages(description: str, pages: list[PageText], inner_characters: int) -> Iterator[Passage]:
    if description:
        yield Passage(description, Field.BODY, guess_language(description))
    pages = pages[:1] + [page for page in pages[1:] if not is_legal_or_login(page.title, page.headings)]
    repeated, seen = _repeated_lines(pages), {field: set[str]() for field in Field}
    for number, page in enumerate(pages):
        language = guess_language(page.text, page.language)
        limits = _limits(inner_characters if number else PAGE_CHARACTERS)
        for field, text in _fields(page):
            unwanted = set() if field == Field.TITLE else repeated
            yield Passage(_new_lines(text, seen[field], unwanted, limits[field]), field, language)


def _new_lines(text: str, seen: set[str], unwanted: set[str], characters: int) -> str:
    """The first `characters` of the lines that are worth reading. They are added to `seen`."""
    kept, length = [], 0
    for line in text.splitlines():
        if length >= characters:
            break
        if line not in seen and line not in unwanted and not is_furniture(line):
            kept.append(line)
            seen.add(line)
            length += len(line) + 1
    return "\n".join(kept)[:characters]


@cache
def _limits(characters: int) -> dict[Field, int]:
    return {Field.TITLE: 300, Field.BODY: characters, Field.HEADING: characters // 6, Field.ALT: characters // 6}


def _fields(page: PageText) -> Iterator[tuple[Field, str]]:
    texts = page.title, f"{page.description}\n{page.text}", page.headings, page.alt_text
    for (field, limit), text in zip(_limits(PAGE_CHARACTERS).items(), texts, strict=True):
        yield field, text[:limit].strip()


def _repeated_lines(pages: Sequence[PageText]) -> set[str]:
    """Boilerplate: lines on most pages of a site, unless they are nearly all of its text."""
    if len(pages) < 3:
        return set()
    on_pages = Counter[str]()
    for page in pages:
        on_pages.update({*page.text.splitlines(), *page.headings.splitlines(), *page.alt_text.splitlines()})
    repeated = {line for line, count in on_pages.items() if count > len(pages) / 2}
    return repeated if sum(map(len, on_pages)) - sum(map(len, repeated)) > 100 else set()
