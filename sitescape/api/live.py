"""What the workbench needs beyond the commands' functions. All of it works while a crawl runs."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, NamedTuple

from crawler.options import REMEMBERED
from sitescape.api.status import status
from sitescape.explorer import page
from storage import runs, store
from storage.crawl import review
from storage.errors import UserError
from storage.limits import MB, UPLOAD_BYTES
from storage.logs import safe_message
from storage.miners import maps
from storage.reports import graphs, live
from storage.reports.graphs import Record
from storage.store import StoreBusy, StorePath

if TYPE_CHECKING:
    from crawler.seeds import Seed

__all__ = ["UPLOAD_BYTES", "StoreBusy", "safe_message"]

_MAX_SEEDS = 2_000
_MAX_PAGES = 200
_LATEST_PAGES = 4


class Page(NamedTuple):
    version: str
    data: bytes  # JSON


def explorer_html(db: StorePath, extension: str) -> str:
    """The explorer with the scripts of the package `extension`. It fetches its data."""
    with store.reading(db) as connection:
        return page.render({"title": page.default_title(connection)}, extension)


def explorer_page(db: StorePath) -> Page:
    """The explorer's data for a store, even an empty one, with all the user's own columns."""
    # Imported here, since only the worker that builds pages needs NumPy.
    from mining.companies.update import update_before_reading
    from mining.stakeholders.lexicon import TYPES
    from sitescape.explorer import report

    update_before_reading(db)
    with store.reading(db) as connection:
        graphs.begin_snapshot(connection)
        current = live.version(connection)
        data = report.collect_data(connection, columns=None)
        data["live"] = {"version": current, "decisions": live.decisions(connection), "stakeholder_types": TYPES}
    data["live"] |= {"upload_bytes": UPLOAD_BYTES}
    return Page(current, page.as_json(data).encode(errors="replace"))


def version(db: StorePath) -> str:
    """A text that changes when the store's pages, results or decisions do."""
    with store.reading(db) as connection:
        return live.version(connection)


def decisions(db: StorePath) -> Record:
    with store.reading(db) as connection:
        graphs.begin_snapshot(connection)
        return live.decisions(connection)


def crawl_progress(db: StorePath) -> Record:
    """The last crawl's status, with the seeds that have problems first, and the pages fetched last."""
    last = status(db, "crawl")
    with store.reading(db) as connection:
        latest, is_mapped = live.latest_pages(connection, _LATEST_PAGES), maps.is_mapped(connection)
        site_of = live.seed_sites(connection)
    listed = sorted(last.seeds, key=lambda seed: seed[1] == "fine")[:_MAX_SEEDS]
    return vars(last) | {
        "options": REMEMBERED | last.options["crawl"],
        "seeds": [(*seed, site_of.get(seed[0])) for seed in listed],
        "seed_count": len(last.seeds),
        "latest": latest,
        "is_mapped": is_mapped,
    }


def site_details(name: str, db: StorePath) -> Record | None:
    """A site's relevance, aliases and first pages, or None if the store has no such site."""
    with store.reading(db) as connection:
        site = review.find(connection, name)
        return live.site_details(connection, site.id, _MAX_PAGES) if site else None


def stored_page(url: str, db: StorePath) -> Record:
    """A page's extracted text. Its HTML is never given out."""
    with store.reading(db) as connection:
        if found := live.page(connection, url):
            return found
    raise UserError(f"the store has no text of {url[:200]}")


def cluster_name(cluster: int, db: StorePath) -> str:
    """The name that the user gave it, or an empty one."""
    with store.reading(db) as connection:
        return live.user_label(connection, cluster)


def correct_stakeholder(company: str, site: str | None, name: str, type_: str, db: StorePath) -> Record:
    """Set one stakeholder's type, as a review sheet does: "none" removes it, and "auto" removes the correction.

    Returns the `previous` correction, and the `row` as it is now.
    """
    from mining.stakeholders.review import correct_one

    with runs.beside_crawl(db) as connection:
        if not (party := live.party(connection, company, site, name)):
            raise UserError(f"{site or name} is not among the stakeholders of {company}")
        runs.record_done(connection, "stakeholders review", {})
        previous = correct_one(connection, (company, party), type_)
        return {"previous": previous, "row": live.stakeholder(connection, company, party)}


def pasted_seeds(text: str) -> list["Seed"]:
    """From addresses with any separators, or from rows copied out of a spreadsheet."""
    return uploaded_seeds("the pasted text", text.encode())


def uploaded_seeds(name: str, content: bytes) -> list["Seed"]:
    """From the bytes of a seed file. `name` only tells its format and stands in messages."""
    from crawler.seeds import read_seeds

    if len(content) > UPLOAD_BYTES:
        raise UserError(f"{name} is over {UPLOAD_BYTES // MB} MB; give it to `sitescape crawl`")
    ending = re.search(r"\.(?:[ct]sv|xls[xmb]?|ods|html?)\Z", name.lower())
    with TemporaryDirectory() as folder:
        file = Path(folder, f"seeds{ending[0] if ending else '.txt'}")
        file.write_bytes(content)
        try:
            return read_seeds(file)
        except UserError as error:
            raise UserError(str(error).replace(str(file), file.name).replace(file.name, name)) from None
