"""Reads predictors from a table with a row for each taxon."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import reduce
from pathlib import Path

import numpy as np
import pandas as pd

from fieldfare.errors import InputError
from fieldfare.names import clean_name, name_key
from fieldfare.records.column import Column
from fieldfare.records.numbers import decimal_mark, read_numbers
from fieldfare.records.reader import blaming
from fieldfare.records.sources import header_key
from fieldfare.threat import assessments
from fieldfare.threat.categories import category_code
from fieldfare.threat.columns import (
    AOO,
    EOO,
    LATITUDE,
    LOCATIONS,
    LONGITUDE,
    RANGE_MEASURES,
    RECORDS,
    TAXONOMY,
)
from fieldfare.threat.predictors import with_genus
from fieldfare.threat.tables import NAME_HEADERS, load_table, name_column

_OTHER_HEADERS = {
    EOO: "eoo eookm extentofoccurrence extentofoccurrencekm2 conreoo",
    AOO: "aoo aookm areaofoccupancy areaofoccupancykm2 conraoo",
    LOCATIONS: "nlocations nlocs locs nbeloc numberoflocations conrlocs",
    RECORDS: "nrecords nspecimens specimens occurrences noccurrences nocc totocc",
    "places": "nbeuniqueocc uniocc conrobs",
    "subpopulations": "nbesubpop nsubpopulations",
    LATITUDE: "centroidlat meanlat latitude lat",
    LONGITUDE: "centroidlon centroidlong meanlon longitude lon",
    **{rank: f"{rank}name" for rank in TAXONOMY},
}
_OWN_NAMES = {
    header_key(key): name
    for name in (*RANGE_MEASURES, *TAXONOMY)
    for key in (name, *_OTHER_HEADERS.get(name, "").split())
}
_ASSESSMENT_KEYS = {
    key for field, keys in assessments.HEADERS.items() if field != "genus" for key in keys.split()
}
_FROM_ASSESSMENT = re.compile(
    r"\b(categor\w*|cat|red ?list\w*|iucn|rl|rli|threatened|threats|endangered|labels?|criteri\w+|"
    r"assess\w*|extinct\w*|population trend|predicted|probability|uncertain|priority)\b|"
    r"^(is )?(threat|risk|at risk|target|response|outcome|y)( (status|level|code|score|class))?$"
)
_IDENTIFIER = re.compile(
    r"\b(id|key|uuid|guid|lsid|fid|objectid|taxonid|url)$|^(id\b|(row|index)$)"
)
_NOTES = re.compile(r"\b(notes?|remarks?|comments?|rationale|authors?|authority)\b")
# The Red List's criteria and population trends.
_ASSESSORS_WORDS = re.compile(r"[AB][1-4][a-e].*|C2[ab].*|(de|in)creasing", re.IGNORECASE)
_MISSING = -9999
_BOUNDS = dict.fromkeys(RANGE_MEASURES, (0, np.inf)) | {LATITUDE: (-90, 90), LONGITUDE: (-180, 360)}


@dataclass(frozen=True)
class PredictorTable:
    rows: pd.DataFrame
    # Each header that is no predictor, and why.
    ignored: dict[str, str]


def read_predictor_table(
    path: Path | str,
    *,
    categorical: Collection[str] = (),
    ignore: Collection[str] = (),
    keep: Collection[str] = (),
    name: str | None = None,
) -> PredictorTable:
    """Read every column but identifiers and what comes from an assessment, unless told to `keep`.

    Range measures and ranks get the names that `fieldfare.threat.columns` gives them.
    """
    path = Path(path)
    classed, dropped, kept = ({header_key(n) for n in ns} for ns in (categorical, ignore, keep))
    with blaming(name or path.name):
        headers, cells = load_table(path, _OWN_NAMES, lambda row: range(len(row)))
        keys, first = [header_key(header) for header in headers], name_column(headers)
        if unknown := [n for n in (*ignore, *keep) if header_key(n) not in keys]:
            raise InputError(f"it has no column {unknown[0]}.")
        taxa = _taxa(cells.columns[first], cells.row_numbers)
        mark = decimal_mark(*cells.columns.values())
        values: dict[str, pd.Series] = {}
        ignored = {}
        for at, (header, key) in enumerate(zip(headers, keys, strict=True)):
            # A column with no header holds R's row names, or nothing.
            if at == first or not key:
                continue
            column, own = cells.columns[at], _OWN_NAMES.get(key, header)
            if key in dropped:
                ignored[header] = "left out on request"
            elif headers.count(header) > 1:
                raise InputError(f"it has two columns called {header}.")
            elif key not in kept | set(_OWN_NAMES) and (why := _why_not(header, column, mark)):
                ignored[header] = why
            else:
                is_class = key in classed or own in TAXONOMY or _is_text(column, mark, own)
                values[header] = (
                    _classes(column)
                    if is_class
                    else pd.Series(_numbers(column, mark, header, cells.row_numbers))
                )
        values = _with_own_names(values, ignored)
        rows = pd.DataFrame(values, index=range(len(taxa))).set_axis(taxa)
        if (measures := rows.select_dtypes("number")).empty:
            raise InputError("it has no column of numbers to predict from.")
    if EOO in measures and AOO in measures:
        rows[EOO] = np.fmax(rows[EOO], rows[AOO])
    if RECORDS in measures:
        rows.loc[rows[RECORDS] == 0, measures.columns] = np.nan
    return PredictorTable(with_genus(rows), ignored)


def _with_own_names(values: dict[str, pd.Series], ignored: dict[str, str]) -> dict[str, pd.Series]:
    """Of several headers for one measure, the plainest gives it and the others fill its gaps."""
    groups = defaultdict(list)
    for header in values:
        groups[_OWN_NAMES.get(header_key(header), header)].append(header)
    named = {}
    for name, headers in groups.items():
        if len(headers) > 1:
            headers.sort(key=lambda header: list(_OWN_NAMES).index(header_key(header)))
        named[name] = reduce(pd.Series.fillna, (values[header] for header in headers))
        ignored |= dict.fromkeys(headers[1:], f"repeats {name}, and only fills its gaps")
    return named


def _classes(column: Column) -> pd.Series:
    """Spell each class as it first appears, whatever its case."""
    texts = column.text().to_pandas().where(column.filled())
    return texts.groupby(texts.str.casefold()).transform("first")


def _taxa(column: Column, rows: np.ndarray) -> pd.Index:
    if not (named := column.filled()).all():
        raise InputError(f"row {rows[~named][0]} has no name.")
    keys = pd.Series(column.parse(name_key, object))
    if (again := keys.duplicated()).any():
        first, second = np.flatnonzero(keys == keys[again].iloc[0])[:2]
        raise InputError(
            f"rows {rows[first]} and {rows[second]} are both of {column[first][:80]}. "
            "Give one row for each taxon."
        )
    return pd.Index(column.parse(clean_name, object), dtype=str, name="taxon")


def _why_not(header: str, column: Column, mark: str) -> str | None:
    words = " ".join(re.findall(r"[a-z0-9]+", re.sub(r"([a-z])([A-Z])", r"\1 \2", header).lower()))
    distinct = set(column.compact().distinct()) - {""}
    if not distinct:
        return "empty"
    is_category = sum(category_code(text) is not None for text in distinct) > len(distinct) / 2
    is_judged = (
        sum(bool(_ASSESSORS_WORDS.fullmatch(text)) for text in distinct) >= len(distinct) / 3
    )
    is_named = header_key(header) in _ASSESSMENT_KEYS or _FROM_ASSESSMENT.search(words)
    if is_category or is_judged or is_named:
        return "comes from an assessment"
    counts_up = len(column) > 9 and (np.diff(read_numbers(column, mark)) == 1).all()
    if _IDENTIFIER.search(words) or header_key(header) in NAME_HEADERS or counts_up:
        return "an identifier"
    is_varied = len(distinct) > max(column.filled().sum() / 2, 2)
    if _NOTES.search(words) or (is_varied and _is_text(column, mark, header)):
        return "free text"
    return None


def _is_text(column: Column, mark: str, name: str) -> bool:
    numbers = np.isfinite(read_numbers(column, mark)).sum()
    return name not in RANGE_MEASURES and numbers < column.filled().sum() / 2


def _numbers(column: Column, mark: str, header: str, rows: np.ndarray) -> np.ndarray:
    numbers = read_numbers(column, mark)
    # R writes Inf for the minimum of no values.
    unread = np.isnan(numbers) & column.filled() & ~column.matches("^-?inf$")
    numbers = np.where((numbers == _MISSING) | (np.abs(numbers) > 1e37), np.nan, numbers)
    least, most = _BOUNDS.get(_OWN_NAMES.get(header_key(header), ""), (-np.inf, np.inf))
    faults = {"no number": unread, "impossible": (numbers < least) | (numbers > most)}
    for fault, faulty in faults.items():
        if faulty.any():
            first = int(faulty.argmax())
            raise InputError(
                f"the column {header} holds {column[first][:40]!r} in row {rows[first]}, "
                f"which is {fault}. Correct it, or ignore the column."
            )
    return numbers
