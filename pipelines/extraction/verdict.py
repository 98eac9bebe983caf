"""Decides whether an HTML page is the site's own, a notice, a redirect or a script shell."""

import re
from collections.abc import Callable, Mapping

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pipelines.extraction.client_redirects import frame_target, script_target
from pipelines.extraction.notices import find_notice
from pipelines.extraction.shells import has_empty_root, has_scripts, shell_reason
from pipelines.extraction.substance import ENOUGH, Substance
from pipelines.items import Content
from storage.crawl import verdicts

_THIN_LENGTH = 2_000  # characters of main text: a longer page has content, whatever its scripts do
_REDIRECT_LINKS = 3  # a redirecting page links to its target, in a few languages at most
_FRAME_PROSE = 40
_APPLICATION_ERRORS = (verdicts.MAINTENANCE, verdicts.NOT_FOUND)
_RELOAD = re.compile(r"location\.reload\s*\(|location(?:\.href)?\s*=\s*(?:\w+\.)?location\b")
_FEW_WORDS = re.compile(r"[!-~]{1,40}(?: [!-~]{1,12}){0,2}")
_MEDIA = "img, svg, object, embed, input, frame, [style*=url]"


def judge(
    url: str,
    source: bytes,
    content: Content,
    substance: Substance,
    tree: LexborHTMLParser,
    elements: Mapping[str, list[LexborNode]],
    resolve: Callable[[str], str | None],
) -> None:
    """Set the verdict, and the redirect that a script or a frame makes."""
    is_thin = len(content.main_text) < _THIN_LENGTH and substance.prose <= ENOUGH
    if is_thin and not content.redirect and len(content.anchors) <= _REDIRECT_LINKS:
        if substance.prose <= _FRAME_PROSE and (target := frame_target(tree, elements)):
            _redirect(content, url, resolve(target), "frame")
        elif (target := script_target(url, tree, elements)) and not has_empty_root(tree, substance):
            _redirect(content, url, resolve(target), "script")
    notice = find_notice(content, substance, source)
    # An application's page may hold its error messages in advance.
    if notice and not (notice.verdict in _APPLICATION_ERRORS and is_thin and has_empty_root(tree, substance)):
        content.verdict, content.verdict_reason = notice
        content.redirect = content.redirect_kind = None
    elif not is_thin or content.redirect:
        return
    elif not content.text and _tests_cookies(elements):
        content.verdict, content.verdict_reason = verdicts.BOT_CHECK, "its script sets a cookie and reloads the page"
    elif reason := shell_reason(content, substance, tree, elements):
        content.verdict, content.verdict_reason, content.main_text = verdicts.SCRIPT_SHELL, reason, ""
    elif _is_blank(content, substance, tree, elements):
        content.verdict, content.verdict_reason = verdicts.PARKED, verdicts.BLANK


def _redirect(content: Content, url: str, target: str | None, kind: str) -> None:
    if target and target != url:
        content.redirect, content.redirect_kind = target, kind


def _tests_cookies(elements: Mapping[str, list[LexborNode]]) -> bool:
    scripts = [script.text() for script in elements["script"]]
    return len(scripts) <= 2 and any("document.cookie" in script and _RELOAD.search(script) for script in scripts)


def _is_blank(
    content: Content, substance: Substance, tree: LexborHTMLParser, elements: Mapping[str, list[LexborNode]]
) -> bool:
    """A page that names nobody and shows nothing. On a front page, "OK" or "testing 123" is nothing."""
    if content.anchors or content.description or content.organization or content.error or not substance.is_untitled:
        return False
    if content.text and not (substance.is_home and _FEW_WORDS.fullmatch(content.text)):
        return False
    return not (elements["video"] or has_scripts(elements) or tree.css_first(_MEDIA))
