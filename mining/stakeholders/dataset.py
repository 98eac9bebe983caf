"""The pairs of one run: those to train on and those to classify."""

import sqlite3
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

from mining.parallel import map_over_store, process_count
from mining.stakeholders.input_files import NONE, LabelRow, SiteLookup, build_parties, read_types
from mining.stakeholders.lexicon import Lexicon
from mining.stakeholders.names import Party
from mining.stakeholders.own_pages import OwnPages, read_own_pages
from mining.stakeholders.pairs import Pair
from mining.stakeholders.predictions import Prediction, is_stakeholder, predict_types, user_prediction
from mining.stakeholders.store_pairs import PairLoader
from storage.errors import UserError
from storage.files.labels import report_conflicts, report_unmatched
from storage.files.table_source import TableSource
from storage.miners import stakeholders
from storage.miners.stakeholders import PairKey

if TYPE_CHECKING:  # scikit-learn is slow to import, and needed only with labels
    from mining.stakeholders.learning import Model

_BATCH = 500  # pairs; a model's call has a fixed cost
_PAGES_PER_PROCESS = 500  # fewer are read before a new process has started

Rows = tuple[Prediction, Prediction]  # of one pair: without any correction, and with it
UserTypes = Mapping[PairKey, tuple[str, str]]  # the type, and "label" or "correction"


class Dataset:
    """The companies to classify, and the user's labels and corrections for these or other companies."""

    def __init__(
        self,
        db: sqlite3.Connection,
        known: SiteLookup,
        lexicon: Lexicon,
        wanted: dict[str, list[str]],
        file: TableSource | None,
    ) -> None:
        self._db, self._lexicon, self._file = db, lexicon, file
        self._labels: list[LabelRow] = list(read_types(file, known)) if file else []
        if file and not self._labels:
            raise UserError(f"{file} holds no labels")
        corrected = {(company, site): type_ for company, site, type_ in stakeholders.corrections(db)}
        training_companies = (
            [company for company, _ in chain(corrected, (label.pair for label in self._labels))] if file else []
        )
        self._parties = build_parties(wanted | {site: [] for site in training_companies if site not in wanted}, known)
        self._main = {site: main for main, party in self._parties.items() for site in party.sites}
        self.companies: list[Party] = [party for site, party in self._parties.items() if site in wanted]
        decided = {party for _, party in chain(corrected, (label.pair for label in self._labels))}
        parties = list(self._parties.values())
        own = map_over_store(db, partial(read_own_pages, lexicon=lexicon), parties, self._processes(parties))
        self._loader_arguments = lexicon, own, decided
        self._pairs = PairLoader(db, known, *self._loader_arguments)
        self.renamed = {key: new for key, new in self._pairs.parties.keys.items() if new != key}
        self._user_types = {self._key(label.pair): (label.type, "label") for label in self._labels}
        self._label_types = dict(self._user_types)
        self._user_types |= {self._key(pair): (type_, "correction") for pair, type_ in corrected.items()}
        self._loaded: dict[str, list[Pair]] = {}

    def examples(self) -> list[tuple[Pair, str]]:
        """The labelled and corrected pairs. Copies of one page count once for a company."""
        labelled = {company for company, _ in self._user_types}
        self._loaded = {site: self._pairs.of(self._parties[site]) for site in sorted(labelled)}
        found = {pair.key: pair for pairs in self._loaded.values() for pair in pairs if pair.key in self._user_types}
        if self._file:
            self._check_labels(self._file, found)
        distinct = {(key[0], pair.page.original if pair.page else key): pair for key, pair in found.items()}
        return [
            (pair, self._user_types[pair.key][0]) for pair in distinct.values() if self._user_types[pair.key][0] != NONE
        ]

    def predict(self, model: "Model | None") -> list[Rows]:
        predictor = _Predictor(self._lexicon, model, self._label_types, self._user_types)
        rest = [company for company in self.companies if company.sites[0] not in self._loaded]
        found = {}
        if (processes := self._processes(rest)) > 1:
            work = partial(_predict_from_store, predictor, self._loader_arguments)
            found = dict(zip(rest, map_over_store(self._db, work, rest, processes), strict=True))
        here = [company for company in self.companies if company not in found]
        pairs = (self._loaded.get(company.sites[0]) or self._pairs.of(company) for company in here)
        found |= zip(here, predictor.by_company(pairs), strict=True)
        return [rows for company in self.companies for rows in found[company]]

    def _processes(self, companies: Sequence[Party]) -> int:
        pages = stakeholders.page_count(self._db, (site for company in companies for site in company.sites))
        return min(process_count(pages, _PAGES_PER_PROCESS), len(companies)) or 1

    def _key(self, pair: PairKey) -> PairKey:
        return self._main.get(pair[0], pair[0]), self.renamed.get(pair[1], pair[1])

    def _check_labels(self, file: TableSource, found: Mapping[PairKey, Pair]) -> None:
        unmatched = [
            (label.row, " and ".join(label.pair)) for label in self._labels if self._key(label.pair) not in found
        ]
        report_unmatched(file, unmatched, len(self._labels), "link between a company and a site")
        report_conflicts(file, [(self._key(label.pair), label.type) for label in self._labels])


@dataclass(frozen=True)
class _Predictor:
    lexicon: Lexicon
    model: "Model | None"
    labelled: UserTypes
    labelled_or_corrected: UserTypes

    def by_company(self, companies: Iterable[list[Pair]]) -> list[list[Rows]]:
        found: list[list[Rows]] = []
        batch: list[tuple[Pair, list[Rows]]] = []
        for pairs in companies:
            found.append([])
            batch += [(pair, found[-1]) for pair in pairs]
            if len(batch) >= _BATCH:
                self._predict(batch)
                batch = []
        self._predict(batch)
        return found

    def _predict(self, batch: list[tuple[Pair, list[Rows]]]) -> None:
        predictions = predict_types([pair for pair, _ in batch], self.lexicon, self.model)
        for (pair, rows), predicted in zip(batch, predictions, strict=True):
            final = self._overridden(pair, predicted, self.labelled_or_corrected)
            if is_stakeholder(pair, final):
                rows.append((self._overridden(pair, predicted, self.labelled), final))

    def _overridden(self, pair: Pair, predicted: Prediction, types: UserTypes) -> Prediction:
        return user_prediction(pair, self.lexicon, *types[pair.key]) if pair.key in types else predicted


def _predict_from_store(
    predictor: _Predictor,
    loader_arguments: tuple[Lexicon, Sequence[OwnPages], Collection[str]],
    db: sqlite3.Connection,
    companies: Sequence[Party],
) -> list[list[Rows]]:
    return predictor.by_company(map(PairLoader(db, SiteLookup(db), *loader_arguments).of, companies))
