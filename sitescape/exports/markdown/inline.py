"""Text, emphasis, code and links within a line, escaped so that a page's text can never become markup."""

import re
import string
import unicodedata
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple
from urllib.parse import quote

from storage.formatting import printable

PLAIN, ITALIC, BOLD, STRUCK, CODE = "", "*", "**", "~~", "`"

_ENTITY_START = r"&(?=#?\w+;)"
_SPECIAL = re.compile(rf"[\\`*\[\]~]|(?<![^\W_])_|_(?![^\W_])|{_ENTITY_START}")
_BLOCK_START = re.compile(r"^(?:\d+(?=[.)](?: |$))|(?=[#>]|[+-] |[+=|: -]+$))")
_UNSAFE_IN_URL = re.compile(r"""[\s\x00-\x1f\x7f()<>\[\]\\|`"]""")
_SPACES = re.compile(r"\s+")
_INVISIBLE = re.compile("[\xad\u200b\ufeff]")
_BACKTICKS = re.compile("`+")


class Span(NamedTuple):
    text: str
    mark: str = PLAIN
    url: str | None = None


def line_of(spans: Iterable[Span]) -> str:
    """One line of Markdown, with white space collapsed as a browser does."""
    line = ""
    for url, group in groupby(spans, lambda span: span.url):
        # In a link at the start of a line, code with "]:" would read as the definition of a reference.
        text = _styled(span._replace(mark=PLAIN) if url and "]" in span.text else span for span in group)
        if url and (label := text.strip()):
            before, after = _margins(text)
            if not before and line.endswith("!"):  # it would make the link an image
                line = f"{line[:-1]}\\!"
            text = f"{before}[{label}]({_destination(url)}){after}"
        elif url:
            text = " "  # so that the texts on both sides, which are escaped separately, cannot join into markup
        line += text.lstrip() if line.endswith(" ") else text
    return _BLOCK_START.sub(r"\g<0>\\", line.strip())


def fence(code: str, shortest: int) -> str:
    """More backticks than any run of them in the code."""
    return "`" * max([shortest, *(len(run) + 1 for run in _BACKTICKS.findall(code))])


def _styled(spans: Iterable[Span]) -> str:
    parts = []
    for mark, text in _merged(_with_valid_emphasis(_merged(_trimmed(spans)))):
        if mark == CODE:
            ticks, padding = fence(text, 1), " " if "`" in text else ""
            parts.append(f"{ticks}{padding}{text}{padding}{ticks}")
        else:  # `&lt;` is text in every dialect of Markdown, and `\<` is not
            parts.append(mark + _SPECIAL.sub(r"\\\g<0>", text).replace("<", "&lt;") + mark)
    return "".join(parts)


def _trimmed(spans: Iterable[Span]) -> Iterable[tuple[str, str]]:
    """Runs of (mark, text). Spaces at the ends of a marked run are moved out of it, as Markdown requires."""
    for mark, raw in _merged((span.mark, span.text) for span in spans):
        text = _INVISIBLE.sub("", printable(raw))
        if mark and text.strip():
            before, after = _margins(text)
            yield from ((PLAIN, before), (mark, text.strip()), (PLAIN, after))
        else:
            yield PLAIN, text


def _merged(runs: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    groups = groupby((run for run in runs if run[1]), lambda run: run[0])
    return [(mark, _SPACES.sub(" ", "".join(text for _, text in group))) for mark, group in groups]


def _with_valid_emphasis(runs: list[tuple[str, str]]) -> Iterable[tuple[str, str]]:
    """Emphasis is kept between spaces or punctuation. Elsewhere its asterisks might show, as in `**Note:**this`."""
    padded = [(PLAIN, " "), *runs, (PLAIN, " ")]
    for (left, before), (mark, text), (right, after) in zip(padded, runs, padded[2:], strict=False):
        is_delimited = left == right == PLAIN and _is_boundary(before[-1]) and _is_boundary(after[0])
        yield (mark if mark == CODE or is_delimited else PLAIN), text


def _is_boundary(character: str) -> bool:
    return character == " " or character in string.punctuation or unicodedata.category(character).startswith("P")


def _margins(text: str) -> tuple[str, str]:
    return " " if text[0].isspace() else "", " " if text[-1].isspace() else ""


def _destination(url: str) -> str:
    return re.sub(_ENTITY_START, "&amp;", _UNSAFE_IN_URL.sub(lambda unsafe: quote(unsafe[0]), url))
