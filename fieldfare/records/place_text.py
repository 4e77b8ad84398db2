"""Split places that are written in one cell into a longitude and a latitude."""

import math
import re

from fieldfare.records.column import Column
from fieldfare.records.grid_reference import read_grid_reference
from fieldfare.records.sheet import Sheet

_POINT = re.compile(r"point\s*z?\s*\(\s*(?P<x>[^\s)]+)\s+(?P<y>[^\s)]+)[^)]*\)", re.IGNORECASE)
_PAIRS = [
    re.compile(pattern)
    for pattern in (
        r"(?P<y>[^NS]+[NS])[,; ]*(?P<x>[^EW]+[EW])",
        r"(?P<x>[^EW]+[EW])[,; ]*(?P<y>[^NS]+[NS])",
        r"(?P<y>[NS][^EW]+?)[,; ]*(?P<x>[EW].+)",
        # With no letters, latitude comes first, as maps and phones copy it.
        r"(?P<y>[^;\s]+?)(?:[,;]\s+|;|\s+)(?P<x>[^;\s]+)",
        r"(?P<y>-?\d+\.\d+),(?P<x>-?\d+\.\d+)",
    )
]


def fill_from_single_cells(sheet: Sheet) -> None:
    """Fill the rows that have no longitude and latitude of their own."""
    if "coordinates" in sheet:
        cells = _where_needed(sheet, "coordinates")
        pairs = [_split(text) for text in cells.distinct()]
        for field, axis in (("longitude", "x"), ("latitude", "y")):
            _fill(sheet, field, [pair[axis] if pair else "" for pair in pairs], cells)
        _skip_unread(sheet, "coordinates", "is not a latitude and a longitude")
    if "grid_reference" in sheet:
        cells = _where_needed(sheet, "grid_reference")
        squares = [read_grid_reference(text) for text in cells.distinct()]
        filling = [
            (str(each.easting), str(each.northing), f"{each.side / math.sqrt(2):.1f} m", each.crs)
            if each
            else ("", "", "", "")
            for each in squares
        ]
        sheet["datum"] = sheet["datum"].put(cells.filled(), "")
        for position, field in enumerate(("longitude", "latitude", "accuracy", "datum")):
            _fill(sheet, field, [texts[position] for texts in filling], cells)
        _skip_unread(sheet, "grid_reference", "is not a British or Irish grid reference")


def _where_needed(sheet: Sheet, field: str) -> Column:
    sheet.stand_in(field, "longitude", "latitude")
    return sheet[field].put(sheet["longitude"].filled() | sheet["latitude"].filled(), "").compact()


def _fill(sheet: Sheet, field: str, texts: list[str], cells: Column) -> None:
    sheet[field] = sheet[field].otherwise(Column.of(texts, cells.codes))


def _skip_unread(sheet: Sheet, field: str, fault: str) -> None:
    unread = _where_needed(sheet, field).filled()
    sheet.skip_value(unread, "unreadable_coordinates", field, fault)


def _split(text: str) -> re.Match[str] | None:
    matches = (pattern.fullmatch(text.strip("()[] ")) for pattern in _PAIRS)
    return _POINT.fullmatch(text) or next(filter(None, matches), None)
