"""Recognises page furniture: the labels of controls and the notices that any site has, whatever its business."""

import re
from functools import lru_cache
from importlib.resources import files

from ahocorasick_rs import AhoCorasick

_LISTED = files("mining.profiles").joinpath("furniture.txt").read_text(encoding="utf-8")
_WORDS = frozenset(re.sub("#.*", "", _LISTED).split())
_WORD = re.compile(r"[^\W\d_]+")
_MAX_LABEL_LENGTH, _MAX_NOTICE_LENGTH = 80, 500
_NOTICE = re.compile(
    r"^\W*(?:skip|jump) to |^©|^react app$"
    r"|(?:uses?|using|use of|accept|verwende[nt]|nutz(?:t|en)|utilis\w+|utiliz\w+|usa\w*) (?:\w+ ){0,3}cookies"
    r"|(?:enable|activate) javascript|javascript (?:is )?(?:required|disabled|enabled)"
    r"|your (?:web )?browser (?:does|is|doesn)|opens? in (?:a )?new (?:tab|window)|are you (?:over|at least) \d"
)
# The pattern is slow, so it is tried only on lines that have one of these. Each of its alternatives has one.
_NOTICE_CUES = AhoCorasick(
    ["skip to", "jump to", "©", "react app", "cookies", "javascript", "browser", " new ", "are you"]
)
_NOTICE_PHRASES = AhoCorasick(
    [
        *("all rights reserved", "alle rechte vorbehalten", "tous droits réservés", "derechos reservados"),
        *("submission has been received", "something went wrong", "protected by recaptcha", "required fields are"),
        *("email address will not be published", "save my name, email", "field is for validation"),
        *("your cart is", "your shopping cart is", "just another wordpress", "lorem ipsum"),
    ]
)
_SECTION_NAME = re.compile(
    r"(?:latest|recent|company|product|expert) (?:news|updates?|insights|releases|posts|articles)|press releases?"
    r"|(?:career|job) (?:opportunit(?:y|ies)|openings?)|open (?:jobs|positions|roles)|join (?:our|the) team"
    r"|case stud(?:y|ies)|(?:customers?|success) stories|brand assets|perks and benefits|need to know"
    r"|overview|click|contact|announcements|latest|read more|learn more|privacy policy",
    re.I,
)


@lru_cache(maxsize=50_000)
def is_section_name(phrase: str) -> bool:
    """Whether a phrase names a section that any site has. Whole sentences mention these too, and are kept."""
    return bool(_SECTION_NAME.fullmatch(phrase))


def is_furniture(line: str) -> bool:
    """Whether a line is a standard notice, or a short label that has only the words of controls."""
    if len(line) <= _MAX_LABEL_LENGTH:
        return _is_short_furniture(line.lower())
    return len(line) <= _MAX_NOTICE_LENGTH and _is_notice(line.lower())


@lru_cache(maxsize=50_000)
def _is_short_furniture(line: str) -> bool:
    words = _WORD.findall(line)
    return (bool(words) and _WORDS.issuperset(words)) or _is_notice(line)


def _is_notice(line: str) -> bool:
    return bool(
        _NOTICE_PHRASES.find_matches_as_indexes(line)
        or (_NOTICE_CUES.find_matches_as_indexes(line) and _NOTICE.search(line))
    )
