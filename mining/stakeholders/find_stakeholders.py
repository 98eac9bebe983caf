"""Classifies each company's stakeholders, with the lexicon or a model trained on the user's labels."""

import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mining.companies.update import update_facts
from mining.random_state import check_random_state
from mining.stakeholders.dataset import Dataset
from mining.stakeholders.input_files import NONE, SiteLookup, read_companies, read_lexicon
from mining.stakeholders.predictions import Prediction
from mining.stakeholders.review import check_sheet, export_review, import_corrections
from storage import runs, store
from storage.errors import UserError
from storage.files.table_source import Table, TableSource, table_source
from storage.miners import stakeholders


@dataclass
class Stakeholders:
    classified: bool = False  # False if the call only read corrections or wrote a review sheet
    rows: list[Prediction] = field(default_factory=list)  # by company, then by descending confidence
    unlinked: list[str] = field(default_factory=list)  # companies with no stakeholder in the store
    # Accuracy and macro-F1 on the labels: of "majority", "lexicon", and each method on held-out companies.
    scores: dict[str, tuple[float, float]] = field(default_factory=dict)
    corrections: int = 0  # corrections applied
    review_rows: int = 0  # rows written to the review sheet


def type_stakeholders(
    companies: Table | None = None,
    db: store.StorePath = store.DEFAULT_PATH,
    *,
    companies_file: Table | None = None,
    aliases: Sequence[str] = (),
    labels: Table | None = None,
    lexicons: Table | Sequence[Table] = (),
    features: str = "context",
    algorithm: str = "svm",
    compare: bool = False,
    replace: bool = False,
    review: str | Path | None = None,
    review_rows: int = 100,
    corrections: Table | None = None,
    random_state: int = 0,
) -> Stakeholders:
    """Classify each site that links to a company and each party that its pages name, and write the view `stakeholders`.

    `companies` is a site, a name or a file, a list of those, or a table; the default is the seeds. Other companies'
    rows are kept unless `replace` is set. With `labels` a model is trained, seeded by `random_state`, and `compare`
    scores every method. `corrections` are applied first, and the `review_rows` least confident rows are written to
    the sheet `review` last. Given alone, those two classify nothing.

    >>> result = sitescape.stakeholders("sunwhistle.example")
    >>> {row.company for row in result.rows}
    {'sunwhistle.example'}
    """
    check_random_state(random_state)
    if review_rows < 1:
        raise UserError("review_rows must be 1 or more")
    if review:
        check_sheet(Path(review))
    names, tables = _split_companies(companies)
    tables += [] if companies_file is None else [table_source(companies_file)]
    aliases = [aliases] if isinstance(aliases, str) else aliases
    label_table, lexicon_tables = None if labels is None else table_source(labels), _table_sources(lexicons)
    requested = any((names, tables, aliases, label_table, lexicon_tables, compare, replace))
    result = Stakeholders(classified=requested or not (review or corrections is not None))
    if result.classified and not label_table and (compare or (features, algorithm) != ("context", "svm")):
        raise UserError("--features, --algorithm and --compare need --labels to learn from")
    if corrections is not None:
        result.corrections = import_corrections(db, corrections)
    if result.classified:
        lexicon = read_lexicon(lexicon_tables)
        settings: dict[str, object] = {"companies": [*names, *tables], "labels": label_table}
        settings |= {"lexicons": lexicon_tables, "features": features, "algorithm": algorithm}
        settings |= {"random_state": random_state}
        with store.writing(db, create=False) as connection, runs.recording(connection, "stakeholders", settings) as run:
            update_facts(connection, with_home_page=True)  # of most linking sites there is only an article
            known = SiteLookup(connection)
            wanted = read_companies(names, tables, aliases, known) or _seeds(connection, known)
            dataset, model = Dataset(connection, known, lexicon, wanted, label_table), None
            if label_table:
                from mining.stakeholders.evaluation import fit_and_score  # scikit-learn is slow to import

                method = (features, algorithm)
                model, result.scores = fit_and_score(dataset.examples(), lexicon, method, compare, random_state)
            predicted = dataset.predict(model)
            result.rows = sorted(
                (row for _, row in predicted if row.type != NONE),
                key=lambda row: (row.company, -row.confidence, row.party),
            )
            sites = [site for company in dataset.companies for site in company.sites]
            with store.transaction(connection):
                stakeholders.rename_parties(connection, dataset.renamed)
                stakeholders.save(connection, run.id, None if replace else sites, (row for row, _ in predicted))
                corrected = (row for row in result.rows if row.source == "correction")
                stakeholders.save_correction_evidence(connection, corrected)
        linked = {row.company for row in result.rows}
        result.unlinked = [company.sites[0] for company in dataset.companies if company.sites[0] not in linked]
    if review:
        result.review_rows = export_review(db, review, review_rows)
    return result


def _split_companies(companies: Table | None) -> tuple[list[str], list[TableSource]]:
    """The strings, each of which may be a site, a name or a file, and the tables."""
    if companies is None:
        return [], []
    if isinstance(companies, str):
        return [companies], []
    if isinstance(companies, list | tuple) and all(isinstance(item, str | Path) for item in companies):
        return list(map(str, companies)), []
    return [], [table_source(companies)]


def _table_sources(tables: Any) -> list[TableSource]:
    """Accepts one table or a list of tables. A list of dicts is one table."""
    if isinstance(tables, list | tuple) and not any(isinstance(item, Mapping) for item in tables):
        return list(map(table_source, tables))
    return [table_source(tables)]


def _seeds(db: sqlite3.Connection, known: SiteLookup) -> dict[str, list[str]]:
    if seeds := {site: list[str]() for site, _ in stakeholders.seeds(db) if site not in known.rejected}:
        return seeds
    raise UserError("name a company, as in `sitescape stakeholders example.com`; the store has no seeds to take")
