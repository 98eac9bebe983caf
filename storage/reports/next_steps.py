"""What to do about each outcome of a seed. `status`, a crawl's summary and the report all show these."""

from collections import Counter
from collections.abc import Iterable

from storage.crawl import frontier
from storage.crawl.rendering import FAILED, NO_CONTENT, NOT_RENDERED

_DESCRIBE = "or describe the firm yourself with `sitescape import profiles`."
NEXT_STEPS = {
    "moved": "Check that the new address is the same firm. If not, separate the two with `sitescape review split`.",
    "not fetched": "Run `sitescape crawl` again, with a larger --max-pages if the budget is spent.",
    frontier.OVER_BUDGET: "Run `sitescape crawl` again with a larger --max-pages or --max-site-pages.",
    frontier.DEFERRED: "The site is down or slow for now. Run `sitescape crawl` again later.",
    frontier.DEAD: "Open the address in a browser. Correct the seed, or drop it with `sitescape review reject`.",
    frontier.PARKED: "The site is gone or not built yet. Look for a new address, or use `sitescape review reject`.",
    frontier.BLOCKED: f"Sitescape passes no bot checks. Ask the owner for access, {_DESCRIBE}",
    frontier.DENIED: f"Ask the owner to allow the agent Sitescape, {_DESCRIBE}",
    frontier.NEEDS_JAVASCRIPT: "Run `sitescape crawl` again: it renders the page, or says what to install.",
    frontier.REDIRECTED: "Its redirects were not followed to their end. Give the final address as a seed.",
    frontier.EXCLUDED: "Change or --reset the options --include, --exclude and --language, and crawl again.",
    frontier.SKIPPED: "It is a variant or a translation of another page. Give that page as the seed.",
    frontier.TRAP: "The address looks like one of an endless series. Give the site's front page as a seed.",
    frontier.DROPPED: "Your review, pipeline or spider dropped it. If that is wrong, undo it and crawl again.",
}


def next_steps(seeds: Iterable[tuple[str, str | None]]) -> list[tuple[str, str]]:
    """The different steps that seeds with these outcomes and details call for, each with its outcome."""
    steps = ((outcome, _step(outcome, detail or "")) for outcome, detail in seeds if outcome in NEXT_STEPS)
    return [step for step, _ in Counter(steps).most_common()]


def _step(outcome: str, detail: str) -> str:
    if outcome == frontier.NEEDS_JAVASCRIPT:
        if detail.startswith(NOT_RENDERED):
            return f"{detail[0].upper()}{detail[1:]}."
        if detail.startswith(FAILED):
            return "Rendering failed, and the seed's detail says why. Run `sitescape crawl` again to retry it."
        if detail.startswith(NO_CONTENT):
            return f"Its scripts showed nothing. Give an inner page as the seed, {_DESCRIBE}"
    return NEXT_STEPS[outcome]
