"""From a user's files to predictors and labels that name each taxon alike."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from fieldfare.checklists import read_names
from fieldfare.errors import InputError
from fieldfare.names import clean_name, name_key
from fieldfare.progress import Progress, silent
from fieldfare.ranges.cleaning import Cleaning
from fieldfare.ranges.files import read_counted
from fieldfare.records.sources import header_key
from fieldfare.threat.assessments import read_assessments
from fieldfare.threat.labels import latest_labels, match_assessments
from fieldfare.threat.layers import find_layers
from fieldfare.threat.predictor_table import read_predictor_table
from fieldfare.threat.predictors import combine, predictors_from_records


@dataclass(frozen=True)
class ThreatFiles:
    """The fields are `predict_threat`'s options."""

    assessments: Path
    records: Path | None = None
    layers: Sequence[Path] = ()
    predictors: Path | None = None
    checklist: Path | None = None
    institutions: Path | None = None
    native_ranges: Path | None = None
    categorical: Collection[str] = ()
    continuous: Collection[str] = ()
    ignore: Collection[str] = ()
    keep: Collection[str] = ()
    scope: str | None = None
    until: int | None = None
    clean: str | None = None
    crs: str | None = None
    date_order: str | None = None

    def __post_init__(self) -> None:
        if not (self.records or self.predictors):
            raise InputError("Give a file of records, a table with --predictors, or both.")
        if not self.records and (self.layers or self.clean):
            raise InputError("--layer and --clean work on records. Give a file of records too.")
        if not self.predictors and (self.ignore or self.keep):
            raise InputError("--ignore and --keep name columns of the --predictors table.")

    @property
    def paths(self) -> list[Path]:
        return [path for path in (*vars(self).values(), *self.layers) if isinstance(path, Path)]


class ThreatInputs:
    """Reads every file at once. The layers' paths last as long as the folder `scratch`."""

    def __init__(self, files: ThreatFiles, scratch: Path) -> None:
        self._files, crs = files, files.crs
        self.cleaning = Cleaning(files.clean, files.institutions, files.native_ranges, crs)
        assessments = read_assessments(files.assessments, scope=files.scope)
        if files.until and assessments.rows["year"].isna().all():
            raise InputError(f"{files.assessments.name} has no years to compare with --until.")
        self.layers = find_layers(
            files.layers,
            scratch,
            categorical=files.categorical,
            continuous=files.continuous,
            crs=crs,
        )
        synonyms = _synonyms(files.checklist) if files.checklist else []
        self._spellings: dict[str, str] = {}
        self._accepted = _only_accepted(synonyms)
        self.skipped = {"assessments": assessments.skipped["reason"].value_counts().to_dict()}
        self.ignored: dict[str, str] = {}
        self.records = self._read_records(files.records) if files.records else None
        self._table = self._read_table(files.predictors) if files.predictors else None
        self._check_class_names()

        # An assessed name that matches nothing is a taxon with no records.
        placed = {name_key(name) for name, _ in synonyms}
        for name in assessments.rows["name"].unique():
            if (key := name_key(name)) not in placed:
                self._spellings.setdefault(key, clean_name(name))
        self.taxa = pd.Index(sorted(self._spellings.values()), name="taxon")
        matched = match_assessments(assessments.rows, self.taxa, synonyms=synonyms)
        self.labels = latest_labels(matched, until=files.until)
        self.latest_labels = latest_labels(matched)

    def predictors(self, progress: Progress = silent) -> pd.DataFrame:
        """Return a row for every taxon of every file, after the chosen cleaning."""
        records = self.records
        if self.records is not None and self.cleaning.level:
            records = self.cleaning.applied_to(self.records)
            self.skipped["records"]["flagged"] = len(self.records) - len(records)
            if records.empty:
                raise InputError(f"Cleaning level {self.cleaning.level} leaves out every record.")
        return self.predictors_of(records, progress)

    def predictors_of(self, rows: pd.DataFrame | None, progress: Progress = silent) -> pd.DataFrame:
        found = self._table
        if rows is not None:
            points = rows["taxon"], rows["longitude"], rows["latitude"]
            own = predictors_from_records(*points, self.layers, progress=progress)
            found = own if found is None else combine(own, found)
        return pd.DataFrame(found).reindex(self.taxa)

    def taxon_called(self, name: str) -> str:
        key = name_key(name)
        if (taxon := self._spellings.get(name_key(self._accepted.get(key, name)))) is None:
            raise InputError(f"None of the files has a taxon called {name}.")
        return taxon

    def _spelling(self, name: str) -> str:
        name = self._accepted.get(name_key(name), name)
        return self._spellings.setdefault(name_key(name), name)

    def _read_records(self, path: Path) -> pd.DataFrame:
        found = read_counted(path, crs=self._files.crs, date_order=self._files.date_order)
        self.skipped["records"] = found.skipped | found.excluded
        if found.rows.empty:
            raise InputError(f"{path.name} has no verified record of a taxon found in the wild.")
        for name in found.not_covered:
            self._spelling(name)
        return found.rows.assign(taxon=found.rows["taxon"].map(self._spelling))

    def _read_table(self, path: Path) -> pd.DataFrame:
        files = self._files
        table = read_predictor_table(
            path, categorical=files.categorical, ignore=files.ignore, keep=files.keep
        )
        self.ignored = table.ignored
        taxa = table.rows.index.map(self._spelling)
        if len(twins := table.rows.index[taxa.duplicated(keep=False)]):
            raise InputError(
                f"{path.name}: {', '.join(twins[:4])} are synonyms. Give one row for each taxon."
            )
        return table.rows.set_axis(taxa)

    def _check_class_names(self) -> None:
        columns = [] if self._table is None else [*self._table, *self.ignored]
        names = list(dict.fromkeys([*(layer.name for layer in self.layers), *columns]))
        for name in (*self._files.categorical, *self._files.continuous):
            if header_key(name) not in map(header_key, names):
                raise InputError(
                    f"No layer or column is named {name}. There are: {', '.join(names)}."
                )


def _synonyms(checklist: Path) -> list[tuple[str, str]]:
    """Pair each name that is only ever a plain synonym with each name that it is under."""
    names = read_names(checklist)
    unsafe = names["key"][(names["name"] == names["accepted"]) | names["doubtful"]]
    placed = names[~names["key"].isin(unsafe) & (names["accepted"] != "")]
    return list(zip(placed["name"], placed["accepted"], strict=True))


def _only_accepted(synonyms: Sequence[tuple[str, str]]) -> dict[str, str]:
    pairs = pd.DataFrame({(name_key(a), b) for a, b in synonyms}, columns=["key", "accepted"])
    return pairs.drop_duplicates("key", keep=False).set_index("key")["accepted"].to_dict()
