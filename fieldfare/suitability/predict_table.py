"""From a table of records to each species' suitability at a table of sites."""

import csv
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fieldfare.errors import CannotModelError, InputError
from fieldfare.outputs import draft_of
from fieldfare.progress import Progress, silent
from fieldfare.records.formulas import without_formula
from fieldfare.suitability.point_models import predict_points
from fieldfare.suitability.point_tables import PointTable, read_point_table
from fieldfare.suitability.settings import Settings
from fieldfare.suitability.training_rows import TrainingRows

_REASONS_SHOWN = 5


@dataclass(frozen=True)
class TablePrediction:
    """A skipped species has an empty column, and a site that lacks a value an empty row."""

    species: list[str]
    skipped: dict[str, str]
    sites: int
    sites_without_values: int
    training_rows_without_values: int


def predict_table(
    samples: Path,
    sites: Path,
    *,
    out: Path,
    background: Path | None = None,
    categorical: Sequence[str] = (),
    settings: Settings | None = None,
    workers: int | None = None,
    progress: Progress = silent,
) -> TablePrediction:
    """Write `id` and a column for each species. With no `background`, it is the target group."""
    if out.is_dir() or not out.parent.is_dir():
        raise InputError(f"{out}: the output must be a file in a folder that exists.")
    if out.exists() and any(out.samefile(path) for path in (samples, sites, background) if path):
        raise InputError(f"{out.name}: the output would replace one of the input files.")
    records = read_point_table(samples, "species", categorical=categorical)
    names = tuple(sorted(records.predictors))
    categorical = [name for name in names if records.predictors[name].dtype == object]
    targets = read_point_table(sites, "id", categorical=categorical, predictors=names)
    tables = [records]
    if background:
        tables.append(
            read_point_table(background, "species", categorical=categorical, predictors=names)
        )

    classes = {n: sorted({c for t in tables for c in t.predictors[n]} - {""}) for n in categorical}
    values = np.vstack([_numbers(table, names, classes) for table in tables])
    usable = np.isfinite(values.sum(axis=1, dtype=np.float64))
    is_record = np.arange(usable.size) < records.labels.size
    if not usable[is_record].any():
        raise InputError(f"{samples.name}: no row has a value for every predictor.")
    places = np.concatenate([table.places for table in tables])
    rows, site_of_row = _distinct_sites(places[usable], values[usable], names, categorical)
    labels, recorded = records.labels[usable[is_record]], site_of_row[is_record[usable]]
    species = {name: np.unique(recorded[labels == name]) for name in sorted(set(records.labels))}
    in_background = np.isin(rows.cells, site_of_row[recorded.size :] if background else recorded)

    points = _numbers(targets, names, classes)
    found = predict_points(
        rows,
        species,
        in_background,
        points,
        settings or Settings(),
        workers=workers,
        progress=progress,
    )
    if not found.suitability:
        reasons = [f"{name}: {why}" for name, why in found.skipped.items()][:_REASONS_SHOWN]
        raise CannotModelError(f"{samples.name}: no species can be modelled. {' '.join(reasons)}")
    order, empty = list(dict.fromkeys(records.labels)), np.full(len(points), np.nan, np.float32)
    _write(out, targets.labels, {name: found.suitability.get(name, empty) for name in order})
    gaps = int(np.isnan(points).any(axis=1).sum())
    return TablePrediction(order, found.skipped, len(points), gaps, int((~usable).sum()))


def _numbers(
    table: PointTable, names: Sequence[str], classes: dict[str, list[str]]
) -> NDArray[np.float32]:
    """Return (rows, predictors). Classes are numbered, and one that training never saw is -1."""
    columns = dict(table.predictors)
    for name, known in classes.items():
        codes = {"": np.nan} | {label: code for code, label in enumerate(known)}
        columns[name] = np.array([codes.get(label, -1) for label in columns[name]])
    return np.column_stack([columns[name] for name in names]).astype(np.float32)


def _distinct_sites(
    places: NDArray[np.object_],
    values: NDArray[np.float32],
    names: tuple[str, ...],
    categorical: Sequence[str],
) -> tuple[TrainingRows, NDArray[np.intp]]:
    """Merge the rows of one place with the same values. Return those sites, and each row's."""
    keys = np.column_stack([values, np.unique(places, return_inverse=True)[1]])
    _, first, site_of_row = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    nowhere = np.zeros(first.size)  # coordinates play no part in a fit
    sites = TrainingRows(
        names=names,
        categorical=np.isin(names, categorical),
        values=values[first],
        presence=np.ones(first.size, dtype=bool),
        cells=np.arange(first.size),
        x=nowhere,
        y=nowhere,
    )
    return sites, site_of_row


def _write(out: Path, ids: NDArray[np.object_], columns: dict[str, NDArray[np.float32]]) -> None:
    with draft_of(out) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["id", *map(without_formula, columns)])
        for site, scores in zip(ids, np.column_stack(list(columns.values())), strict=True):
            cells = (f"{score:.7g}" if math.isfinite(score) else "" for score in scores.tolist())
            writer.writerow([without_formula(site), *cells])
