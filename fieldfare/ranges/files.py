"""From a file of records to a table of ranges."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fieldfare.csv_text import csv_text
from fieldfare.errors import InputError
from fieldfare.names import name_key
from fieldfare.outputs import draft_of
from fieldfare.progress import Progress, silent
from fieldfare.ranges.counting import PRESENT, gather_scattered
from fieldfare.ranges.criterion_b import CAVEAT
from fieldfare.records.reader import read_sightings

if TYPE_CHECKING:
    from fieldfare.ranges.cleaning import Cleaning


@dataclass(frozen=True)
class CountedRecords:
    # `taxon` is categorical, with one spelling for each taxon.
    rows: pd.DataFrame
    # By reason: usable rows that do not count, and rows that the reader could not use.
    excluded: dict[str, int]
    skipped: dict[str, int]
    # Taxa that the file names, but that no row counts for.
    not_covered: list[str]


def measure_file(
    path: Path, *, progress: Progress = silent, **options: Any
) -> tuple[pd.DataFrame, CountedRecords]:
    """Return the table of ranges and what it was made from. `options` are `read_counted`'s."""
    with ThreadPoolExecutor(1) as pool:
        # The compiled kernels load while the file is read.
        pool.submit(_measure, pd.DataFrame({"taxon": [0], "longitude": 0.0, "latitude": 0.0}))
        counted = read_counted(path, progress=progress, **options)
    progress(0.6, "Measuring the ranges")
    return _measure(counted.rows), counted


def _measure(rows: pd.DataFrame) -> pd.DataFrame:
    from fieldfare.ranges.table import range_table

    return range_table(rows["taxon"], rows["longitude"], rows["latitude"])


def read_counted(
    path: Path,
    *,
    crs: str | None = None,
    date_order: str | None = None,
    cleaning: Cleaning | None = None,
    progress: Progress = silent,
) -> CountedRecords:
    """Read the verified, wild finds. A row with no status is taken as verified."""
    progress(0, f"Reading {path.name}")
    rows, skipped = read_sightings(path, crs=crs, date_order=date_order)
    if rows.empty:
        cause = f" Row {skipped['row'][0]}: {skipped['detail'][0]}" if len(skipped) else ""
        raise InputError(f"{path.name} has no row with a taxon and usable coordinates.{cause}")
    rows["taxon"] = _one_spelling(rows["taxon"])
    flaws = {
        "unverified": _outside(rows["verification"], ("verified", "")),
        "not_found": _outside(rows["finding"], PRESENT),
        "not_wild": ~rows["wild"].to_numpy(),
    }
    counts, excluded = np.ones(len(rows), bool), {}
    for reason, flawed in flaws.items():
        excluded[reason] = int(np.count_nonzero(counts & flawed))
        counts &= ~flawed
    rows = rows if counts.all() else rows[counts]
    rows = gather_scattered(rows)
    if cleaning:
        progress(0.3, "Cleaning")
        clean = cleaning.applied_to(rows)
        rows, excluded["flagged"] = clean, len(rows) - len(clean)
    taxa = rows["taxon"].cat
    covered = np.zeros(len(taxa.categories), bool)
    covered[taxa.codes] = True
    return CountedRecords(
        rows,
        {reason: count for reason, count in excluded.items() if count},
        skipped["reason"].value_counts().to_dict(),
        sorted(taxa.categories[~covered]),
    )


def write_ranges(table: pd.DataFrame, path: Path) -> None:
    with draft_of(path) as draft:
        draft.write_bytes(csv_text(table.reset_index().assign(note=CAVEAT)).encode())


def _outside(words: pd.Series, allowed: tuple[str, ...]) -> NDArray[np.bool_]:
    return (~words.cat.categories.isin(allowed))[words.cat.codes]


def _one_spelling(taxa: pd.Series) -> pd.Categorical:
    """Give each taxon its commonest spelling."""
    uses = taxa.value_counts(sort=False)
    first: dict[str, str] = {}
    ranked = sorted(zip(-uses.to_numpy(), uses.index.tolist(), strict=True))
    spelling = {name: first.setdefault(name_key(name), name) for used, name in ranked if used}
    if len(first) == len(uses):
        return taxa.array
    codes, names = pd.factorize(taxa.cat.categories.map(spelling))
    return pd.Categorical.from_codes(codes[taxa.cat.codes], names)
