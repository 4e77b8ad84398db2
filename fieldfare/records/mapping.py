"""Decide which of a file's columns holds each of our fields."""

import re
from collections.abc import Mapping, Sequence

from fieldfare.errors import InputError
from fieldfare.records.sources import FIELDS, SOURCES, Source, header_key
from fieldfare.records.table import HeaderScore, Table
from fieldfare.records.vocabulary import FINDINGS, translate

_KNOWN_KEYS = frozenset(
    key for source in SOURCES for keys in source.fields.values() for key in keys.split()
)
# A unit or a hint after a header, as in "Latitude (WGS84)" or "lat_deg".
_SUFFIX = re.compile(r"\s*[(\[].*$|[ _](wgs ?84|deg|degrees|decimal|dms|m|ft|km|utc)$", re.I)
_CUT_OCCURRENCE = re.compile(r"occurrence|occurre[nc_\d]{2}\d", re.I)
_SINGLE_CELL_PLACES = {"coordinates", "grid_reference"}
# Failing a known header, the only one with such a word will do, unless another field serves.
_TELLING_WORDS = {
    "longitude": ("longitude|lon|lng|long|easting", _SINGLE_CELL_PLACES),
    "latitude": ("latitude|lat|northing", _SINGLE_CELL_PLACES),
    "date": ("date", {"year"}),
}
_UPKEEP = re.compile(
    r"\b(added|ent|enter|entry|up|updat|upload|edit|modif|creat|review|verif|identif|treat|"
    r"export|download|type|format|precision|accuracy|count|richness)(e?d|ied|e|ion|ment|ication)?\b"
)
# The names that some fields have in the reader's result.
_RESULT_NAMES = {
    "source_id": "id",
    "source_status": "verification",
    "first_day": "date",
    "last_day": "last_date",
    "accuracy_m": "accuracy",
    "infested_area_m2": "infested_area",
}


def header_score(chosen: Mapping[str, str]) -> HeaderScore:
    known = _KNOWN_KEYS | {_bare_key(header) for header in chosen.values() if header}
    words = "|".join(word for word, _ in _TELLING_WORDS.values())

    def score(row: Sequence[str]) -> int:
        cells = {cell for cell in row if len(cell) < 200}
        exact = known.intersection(map(_bare_key, cells))
        return len(exact) + sum(_has_word(cell, words) for cell in cells)

    return score


def header_positions(table: Table) -> dict[str, int]:
    """Return the column that each header key stands for. An exact match beats a loose one."""
    positions: dict[str, int] = {}
    for make_key in (header_key, _bare_key):
        for position, header in enumerate(table.headers):
            positions.setdefault(make_key(header), position)
    if table.cut_at:
        positions = _with_occurrence_terms(table, positions)
    for position, header in enumerate(table.headers):
        if len(header) == table.cut_at and not _CUT_OCCURRENCE.fullmatch(header):
            for key in _KNOWN_KEYS:
                if key.startswith(header_key(header)):
                    positions.setdefault(key, position)
    return positions


def _with_occurrence_terms(table: Table, positions: dict[str, int]) -> dict[str, int]:
    """Tell apart, by what they hold, the Darwin Core terms that are all cut to "occurrence"."""
    cut = [p for p, header in enumerate(table.headers) if _CUT_OCCURRENCE.fullmatch(header)]
    if not cut:
        return positions
    positions = {key: position for key, position in positions.items() if position not in cut}
    for position, column in table.load(cut).columns.items():
        filled = column.filled().sum()
        if translate(column, FINDINGS).filled().sum() > filled / 2:
            positions.setdefault("occurrencestatus", position)
        elif column.matches(r"\s").sum() > filled / 2:
            positions.setdefault("occurrenceremarks", position)
        elif filled:
            positions.setdefault("occurrenceid", position)
    return positions


def map_columns(table: Table, source: Source, chosen: Mapping[str, str]) -> dict[str, int]:
    """Return each field's column. `chosen` overrides the source; an empty header drops a field."""
    chosen = {_RESULT_NAMES.get(field, field): header for field, header in chosen.items()}
    if unknown := sorted(set(chosen) - FIELDS):
        raise InputError(f"there is no field '{unknown[0]}'. Use {', '.join(sorted(FIELDS))}.")
    positions = {field: _position(table, header) for field, header in chosen.items() if header}
    if table.has_geometry and not {"longitude", "latitude"} & set(chosen):
        positions |= {"longitude": len(table.headers) - 2, "latitude": len(table.headers) - 1}

    by_key = header_positions(table)
    for field, keys in source.fields.items():
        found = [by_key[key] for key in keys.split() if key in by_key]
        free = [position for position in found if position not in positions.values()]
        needless = table.has_geometry and field in _SINGLE_CELL_PLACES
        if free and field not in positions and field not in chosen and not needless:
            positions[field] = free[0]

    if "taxon" in chosen:
        positions.pop("accepted_species", None)
    if not {"taxon", "genus"} & set(positions) and "common_name" in positions:
        positions["taxon"] = positions["common_name"]
    for field, (word, alternatives) in _TELLING_WORDS.items():
        if not {field, *alternatives} & {*positions, *chosen}:
            found = [p for p in headers_with_word(table, word) if p not in positions.values()]
            if len(found) == 1 and source.id_pattern is None:
                positions[field] = found[0]
    return positions


def headers_with_word(table: Table, word: str) -> list[int]:
    """Return the columns whose header has this word, and is not about the record's upkeep."""
    return [position for position, header in enumerate(table.headers) if _has_word(header, word)]


def missing_column(field: str, headers: Sequence[str]) -> InputError:
    shown = ", ".join(header[:40] for header in headers[:20] if header)
    more = " and more" if len(headers) > 20 else ""
    return InputError(
        f"no column holds the {field}. Name one '{field}'. The columns are: {shown}{more}."
    )


def _has_word(header: str, word: str) -> bool:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", header).lower()
    return bool(re.search(rf"\b({word})\b", spaced)) and not _UPKEEP.search(spaced)


def check_place(headers: Sequence[str], positions: Mapping[str, int]) -> None:
    if _SINGLE_CELL_PLACES & set(positions):
        return
    for field in ("longitude", "latitude"):
        if field not in positions:
            raise missing_column(field, headers)


def _bare_key(header: str) -> str:
    return header_key(_SUFFIX.sub("", header.strip())) or header_key(header)


def _position(table: Table, header: str) -> int:
    if header in table.headers:
        return table.headers.index(header)
    keys = [header_key(each) for each in table.headers]
    if header_key(header) not in keys:
        raise InputError(f"it has no column '{header}'.")
    return keys.index(header_key(header))
