"""How far an .xlsx file's values reach. Reading a sheet holds its whole rectangle in memory."""

import re
from functools import lru_cache
from pathlib import Path
from xml.parsers import expat
from zipfile import ZipFile

from fieldfare.errors import InputError
from fieldfare.records.limits import FREE_SHEET_CELLS, MAX_CELLS_PER_VALUE, MAX_SHEET_CELLS

_DIGITS = "0123456789"


class _Extent:
    """Follows the cells themselves, because the extent that a sheet declares may be untrue."""

    def __init__(self) -> None:
        self.row = self.column = self.height = self.width = self.values = 0

    def enter(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if tag == "c":
            if reference := attributes.get("r"):
                letters = reference.rstrip(_DIGITS)
                self.column, self.row = _column_number(letters), int(reference[len(letters) :])
            else:
                self.column += 1
        elif tag in ("v", "is"):
            self.values += 1
            self.height, self.width = max(self.height, self.row), max(self.width, self.column)
        elif tag == "row":
            self.row, self.column = int(attributes.get("r", self.row + 1)), 0


def check_sheet_sizes(path: Path) -> None:
    """Refuse a workbook that is too large, or that has a stray cell far away."""
    with ZipFile(path) as workbook:
        sheets = [_measure(workbook, member) for member in workbook.namelist()]
    values = sum(sheet.values for sheet in sheets)
    limit = min(MAX_SHEET_CELLS, max(FREE_SHEET_CELLS, values * MAX_CELLS_PER_VALUE))
    if sum(sheet.height * sheet.width for sheet in sheets) > limit:
        largest = max(sheets, key=lambda sheet: sheet.height * sheet.width)
        raise InputError(
            f"a sheet reaches to row {largest.height:,} and column {largest.width:,}, which makes "
            f"more than {limit:,} cells. Delete stray cells, or save it as CSV."
        )


def _measure(workbook: ZipFile, member: str) -> _Extent:
    extent, parser = _Extent(), expat.ParserCreate()
    parser.StartElementHandler = extent.enter
    try:
        with workbook.open(member) as content:
            parser.ParseFile(content)
    except (expat.ExpatError, ValueError) as error:
        # Other members, such as pictures, need not be XML.
        if extent.row or re.search(r"worksheets/[^/]+\.xml$", member):
            raise InputError(f"it cannot be read as a workbook ({error}).") from error
    return extent


@lru_cache(maxsize=2**14)
def _column_number(letters: str) -> int:
    places = enumerate(reversed(letters[:9].upper()))
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in places)
