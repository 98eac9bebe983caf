"""Masks the noise in a line: timestamps, counters and tokens.

A date is noise only when it is the page's own timestamp. The date of an event or a deadline is content.
"""

import re
from datetime import date, timedelta

from mining.changes.prices import PRICE

_MONTH = (
    r"(?:jan|feb|fév|m[aä]r|apr|avr|abr|ma[iy]|ju[nl]|jui|aug|ago|aoû|sep|o[ck]t|nov|d[eéi][cz]|ene)"
    r"(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember|r?uar|z|i|vier|rier|s|n|llet|t?embre|obre|ro|rero|zo|io|o|sto"
    r"|t?iembre|ubre)?\.?"
)
_WEEKDAY = r"(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?\.?,? )?"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_DATE = (
    rf"{_WEEKDAY}(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{{4}}|\d\d?/\d\d?/\d\d|\d{{4}}年\d\d?月\d\d?日"
    rf"|{_DAY}[ -](?:of |de )?{_MONTH}(?:[ ,-]+(?:de )?\d{{4}})?|{_MONTH} (?:\d{{4}}|{_DAY}(?:,? \d{{4}})?))"
)
_ZONE = r"(?: ?(?:z|utc|gmt|[a-z]{1,2}[sd]t|[cew]et|[cemp]t|uhr)\b)?(?:(?: ?\+|(?<=:\d\d:\d\d) ?-)\d\d:?\d\d)?"
_TIME = rf"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\b\.?)?{_ZONE}"
_DATETIME = re.compile(
    rf"(?<![0-9a-z])(?:{_DATE}(?:(?:t|,? |,? (?:at|um|à|-) ){_TIME}(?: \d{{4}})?)?|{_TIME})(?![0-9a-z])"
)
_RANGE = re.compile(r"\d:\d\d(?: ?[ap]m)? ?(?:[-–]|to|bis) ?\d\d?:\d\d")
_TO_THE_SECOND = re.compile(r":\d\d:(?!00)\d\d")
_TIMESTAMP_CUE = re.compile(
    r"(?:\b(?:updated?|modified|generated|rendered|served|built|cached|retrieved|refreshed|edited|revised|reviewed"
    r"|checked|printed|published|posted|timestamp"
    r"|last (?:visit|login|change|sync|build|check)\w*|today(?:.s date)?|(?:current|local|server) (?:date|time)"
    r"|(?:prices?|rates?|data|figures|information|status|current|correct|accurate) as (?:of|at)"
    r"|aktualisiert|aktualisierung|geändert|stand|à jour|actualizado|actualización|aggiornato|aggiornamento"
    r"|bijgewerkt)\b|更新日?|更新时间|生成|生成时间)"
    r"\W*(?:by \D{1,24}|(?:(?:on|at|is|was|as of|date|time|am|um|le|el|il|op)\b\W*){0,2})$"
)
_AS_OF = re.compile(r"\W*as (?:of|at)\W*")  # only on a line of its own: "As of 1 March, we close" is a statement
_EVENT_CUE = re.compile(
    r"\b(?:deadline|due|starts?|ends?|opens?|closes?|until|expires?|when|date|dates|next|event|launch|release|webinar"
    r"|conference|delivery|available|valid|will|to be|wird|werden|sera)\b"
)
_NUMBER = r"(?<![\d.,])\d[\d.,]{0,15}"
_COUNTED = (
    r"(?:(?:page ?)?views?|visits?|visitors?|hits?|likes?|shares|comments?|followers?|downloads?|aufrufe|besucher)"
)
_VOLATILE = re.compile(
    "|".join(
        [
            r"\b(?:\d+|an?|a few) ?(?:s|m|h|d|w|secs?|mins?|hrs?|(?:second|minute|hour|day|week|month|year)s?) ago\b",
            r"\bjust now\b|\bvor \d+ (?:sekunden?|minuten?|stunden?|tagen)\b|\d{1,3} ?(?:秒|分|分钟|時間|小时|日|天)前",
            r"(?:©|\(c\)|copyright)[ ©]{0,3}(?:\d{4} ?[-–] ?)?\d{4}",
            rf"\b(?:generated|rendered|served|loaded|processed) in {_NUMBER} ?(?:ms|s|secs?|(?:milli)?seconds?)\b",
            r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b(?=[a-f]{0,15}\d)(?=\d{0,15}[a-f])[0-9a-f]{16,}\b",
            r"\b(?:request|session|trace|ray)[ -]id:? \S+",
        ]
    )
)
_TOKEN = re.compile(
    r"(?<==)(?:1\d{9}(?:\d{3}|\.\d+)?|0\.\d{8,}|(?=\d*[a-f])[\da-f]{10,}|[\da-f]{8}-[\da-f-]{27}"  # a parameter's value
    r"|\d{4}-\d\d-\d\dT[\w%:.+-]+)(?![^&\s])"
    r"|(?<![\w+-])(?=(?:[\w+-]{0,20}?(?:[a-z][A-Z]|[a-z]\d|\d[a-z])){4})(?=[\w+-]*\d)[\w+-]{20,}={0,2}"  # base 64 or 16
)
_COUNTER = re.compile(
    rf"{_NUMBER}[km]? {_COUNTED}\b|\b{_COUNTED}(?: today| online| count(?:er)?)?(?::| number| no\.?| #)? ?#?{_NUMBER}"
    rf"|{_NUMBER} (?:people|users|members|guests) (?:are )?(?:online|viewing)|\b(?:viewed|read|visited) {_NUMBER} times"
)
# "Up to 10,000 visitors a month" is an offer.
_QUOTA = re.compile(r"\b(?:up to|per|an? (?:day|month|year)|monthly|includ\w+|limit\w*|million|billion)\b|/ ?mo")
_LEAD = 40  # characters before a date that may say what it is
_CUE_DISTANCE = 16  # characters before a cue that may overrule it, as in "will be published"
_COUNTER_LINE = 160  # characters; in a longer line such a number is part of a statement
_LONGEST_LINE = 5_000  # a longer one is compared as it is, since the patterns are slow
_DIGIT = re.compile(r"\d")
_DIGITS = re.compile(r"\d+")
_MONTH_NAME = re.compile(rf"\b{_MONTH}(?![a-z])")
_MONTH_INITIALS = ["je", *"fmamjjasond"]  # "e" for enero


def differ_only_by_noise(before: str, after: str, fetched_before: str = "", fetched_after: str = "") -> bool:
    """Whether two texts have the same lines in the same order, apart from timestamps, counters and tokens.

    The times of the fetches, in ISO 8601, show which unlabelled dates are the page's clock.

    >>> differ_only_by_noise("Tea\\n87 views", "Tea\\n1,204 views"), differ_only_by_noise("Tea\\nJam", "Jam\\nTea")
    (True, False)
    """
    if before == after:
        return True
    old, new = before.split("\n"), after.split("\n")
    return len(old) == len(new) and all(
        was == now
        or normalize_line(was, old[n - 1] if n else "", fetched_before)
        == normalize_line(now, new[n - 1] if n else "", fetched_after)
        for n, (was, now) in enumerate(zip(old, new, strict=True))
    )


def without_tokens(text: str) -> str:
    """An address or a field's value with its nonces, cache busters and Unix times masked.

    >>> without_tokens("a.test/cart?add=12&nonce=3fa9c01b7e"), without_tokens("a.test/news?year=2027")
    ('a.test/cart?add=12&nonce=¤', 'a.test/news?year=2027')
    """
    return _TOKEN.sub("¤", text)


def without_clock(text: str, fetched_at: str) -> str:
    """The text with the day of the fetch masked, and any time of day beside it.

    >>> without_clock("Served 3 May 2027 at 14:05, written 1 May 2027", "2027-05-03")
    'Served ¤, written 1 May 2027'
    """
    any_case = re.compile(_DATETIME.pattern, re.IGNORECASE)  # not at import, which every crawl pays for
    return any_case.sub(lambda found: "¤" if _is_day_of_fetch(found[0].lower(), fetched_at) else found[0], text)


def normalize_line(line: str, previous: str = "", fetched_at: str = "") -> str:
    """The line in lower case with its noise masked. `previous` may be its label.

    >>> normalize_line("Last updated 3 May 2027, 14:05") == normalize_line("Last updated 10 May 2027, 09:30")
    True
    >>> normalize_line("Apply by 3 May 2027") == normalize_line("Apply by 10 May 2027")
    False
    """
    if len(line) > _LONGEST_LINE:
        return line
    text = _VOLATILE.sub("¤", line.lower())
    if _DIGIT.search(text):
        label = previous[-_LEAD:].lower()
        text = _DATETIME.sub(lambda found: "¤" if _is_timestamp(found, label, fetched_at) else found[0], text)
        if len(text) <= _COUNTER_LINE and not _QUOTA.search(text) and not PRICE.search(text):
            text = _COUNTER.sub("¤", text)
    return text


def _is_timestamp(found: re.Match[str], label: str, fetched_at: str) -> bool:
    line, (start, end) = found.string, found.span()
    lead = line[max(0, start - _LEAD) : start] or label
    if _RANGE.search(line, max(0, start - 9), end + 9) and len(found[0]) <= 8:
        return False
    if cue := _TIMESTAMP_CUE.search(lead):
        return not _EVENT_CUE.search(lead[: cue.start()][-_CUE_DISTANCE:].rpartition(". ")[2])
    if _EVENT_CUE.search(lead):
        return False
    if _TO_THE_SECOND.search(found[0]) or _is_day_of_fetch(found[0], fetched_at):
        return True
    # A date that begins the page is a dateline; a time alone may be an opening hour.
    ends_line = end >= len(line) - 1 and len(found[0]) > 8
    return ends_line and (not lead or bool(_AS_OF.fullmatch(lead)))


def _is_day_of_fetch(text: str, fetched_at: str) -> bool:
    """Whether a date is that day in some time zone. A month's name is compared by its initial, to suit any language."""
    if not fetched_at:
        return False
    numbers = {int(digits) for digits in _DIGITS.findall(re.sub(_TIME, "", text))}
    month_name = _MONTH_NAME.search(text)
    for shift in (-1, 0, 1):
        day = date.fromisoformat(fetched_at[:10]) + timedelta(days=shift)
        if month_name and month_name[0][0] not in _MONTH_INITIALS[day.month - 1]:
            continue
        expected = {day.day} if month_name else {day.day, day.month}
        if numbers in (expected | {day.year}, expected | {day.year % 100}):
            return True
    return False
