"""What a response's status and headers add to the content of its body."""

from collections.abc import Iterable

from pipelines.extraction.robots_rules import apply_robots_rules
from pipelines.items import Content
from storage.crawl import verdicts

_BY_STATUS = {
    **dict.fromkeys([401, 402, 403, 451], verdicts.BOT_CHECK),
    **dict.fromkeys([404, 410], verdicts.NOT_FOUND),
    **dict.fromkeys(range(500, 600), verdicts.MAINTENANCE),
    999: verdicts.BOT_CHECK,  # LinkedIn's refusal
}
# Headers that a firewall sends only with a challenge or a refusal, and the values that mean one.
_CHALLENGE_HEADERS = {
    "cf-mitigated": ("challenge",),
    "x-amzn-waf-action": ("challenge", "captcha", "block"),
    "x-vercel-mitigated": ("challenge", "deny"),
    "sg-captcha": ("challenge",),
}


def read_response(content: Content, status: int, headers: Iterable[tuple[str, str]]) -> None:
    """Set the robots rules and the verdict that the status and headers give."""
    if status >= 300:
        content.redirect = content.redirect_kind = None
        _read_error_status(content, status)
    for name, value in headers:
        name = name.lower()
        if name == "x-robots-tag":
            apply_robots_rules(content, value)
        elif name in _CHALLENGE_HEADERS and (action := value.strip().lower()) in _CHALLENGE_HEADERS[name]:
            content.verdict, content.verdict_reason = verdicts.BOT_CHECK, f"it has the header {name}: {action}"
            content.redirect = content.redirect_kind = None


def _read_error_status(content: Content, status: int) -> None:
    """Firewalls send their pages with any status, and hosts theirs with a 4xx, so for those the body decides."""
    verdict = _BY_STATUS.get(status, verdicts.ERROR)
    is_parked = content.verdict == verdicts.PARKED and content.verdict_reason != verdicts.BLANK and status < 500
    if is_parked or (content.verdict == verdicts.BOT_CHECK and verdict != verdicts.BOT_CHECK):
        content.verdict_reason = f"HTTP {status}, and {content.verdict_reason}"
    else:
        content.verdict, content.verdict_reason = verdict, f"HTTP {status}"
