"""The built-in sources, and the selection of sources for a run."""

from collections.abc import Callable, Sequence

from crawler.plugins import load_class
from crawler.sources.base import Source
from crawler.sources.services.ahrefs import Ahrefs
from crawler.sources.services.commoncrawl import CommonCrawl
from crawler.sources.services.dataforseo import DataForSEO
from crawler.sources.services.hackernews import HackerNews
from crawler.sources.services.marginalia import Marginalia
from crawler.sources.services.mojeek import Mojeek
from crawler.sources.services.openalex import OpenAlex
from crawler.sources.services.searxng import SearXNG
from crawler.sources.services.serper import Serper
from crawler.sources.services.stackexchange import StackExchange
from crawler.sources.services.tavily import Tavily
from crawler.sources.services.wikipedia import Wikipedia
from storage.errors import UserError

STORE = "store"  # a pseudo-source: the spiders and the API read the store directly
BUILT_IN: tuple[type[Source], ...] = (
    SearXNG,
    Tavily,
    Mojeek,
    Serper,
    Marginalia,
    Wikipedia,
    HackerNews,
    OpenAlex,
    StackExchange,
    DataForSEO,
    Ahrefs,
    CommonCrawl,
)


def source_names(given: str | Sequence[str]) -> list[str]:
    """Distinct, normalised source names. An item may hold several, separated by commas."""
    names = (name.strip() for text in ([given] if isinstance(given, str) else given) for name in text.split(","))
    return list(dict.fromkeys(name if ":" in name else name.lower() for name in names if name))


def select_sources(
    job: str, names: Sequence[str], make: Callable[[type[Source]], Source]
) -> tuple[list[Source], dict[str, str]]:
    """The named sources, or by default all that are configured for the job; and the reason for each one skipped."""
    supported = {source_class.name: source_class for source_class in BUILT_IN if _supports(source_class, job)}
    if not names:
        sources = [make(source_class) for source_class in supported.values()]
        reasons = {source.name: _why_not_by_default(source, job) for source in sources}
        return [s for s in sources if not reasons[s.name]], {name: reason for name, reason in reasons.items() if reason}
    sources = []
    for name in names:
        if name == STORE and job != "search":
            continue
        source_class = _load(name) if ":" in name else supported.get(name)
        if not source_class or not _supports(source_class, job):
            known = ", ".join(supported if job == "search" else [STORE, *supported])
            raise UserError(
                f"{name!r} is not a source for {job}; choose from {known}, or name your own as FILE.py:CLASS"
            )
        sources.append(make(source_class))
        if missing := sources[-1].missing_setup():
            raise UserError(f"to use {source_class.name}, {missing}")
    return sources, {}


def _why_not_by_default(source: Source, job: str) -> str | None:
    opt_in = source.opt_in_reason(job)
    return source.missing_setup() or (f"{opt_in}, so it must be named with --source" if opt_in else None)


def _supports(source_class: type[Source], job: str) -> bool:
    return getattr(source_class, job) is not getattr(Source, job)


def _load(name: str) -> type[Source]:
    source_class = load_class("--source", name)
    if not (isinstance(source_class, type) and issubclass(source_class, Source) and hasattr(source_class, "name")):
        raise UserError(f"--source {name} is not a subclass of crawler.sources.Source with a name")
    return source_class
