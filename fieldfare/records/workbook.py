"""Tables in Excel and OpenDocument workbooks."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING
from zipfile import ZipFile

from fieldfare.errors import InputError
from fieldfare.records.limits import MAX_SHEET_CELLS
from fieldfare.records.table import (
    HEADER_SEARCH_ROWS,
    Cells,
    HeaderScore,
    Table,
    cell_text,
    cells_from_rows,
    find_header,
)

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_LAST_CELL = re.compile(r'dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')


def open_workbook(path: Path, score: HeaderScore) -> Table:
    """Open the visible sheet whose header is most like that of records; of equals, the first."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        with path.open("rb") as file:
            workbook = CalamineWorkbook.from_filelike(file)
        sheets = [
            workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
            for sheet in workbook.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        ]
    except CalamineError as error:
        raise InputError(f"it cannot be read as a workbook ({error}).") from error
    tables = [_open_sheet(sheet, score) for sheet in sheets if sheet.start is not None]
    if not tables:
        raise InputError("it is empty.")
    return max(tables, key=lambda table: score(table.headers))


def check_sheet_sizes(path: Path) -> None:
    """Refuse an .xlsx with a stray cell far away, for the whole rectangle is held in memory."""
    with ZipFile(path) as workbook:
        for member in workbook.namelist():
            if not member.startswith("xl/worksheets/"):
                continue
            with workbook.open(member) as sheet:
                corner = _LAST_CELL.search(sheet.read(4096).decode("latin-1"))
            if corner:
                letters = enumerate(reversed(corner[1]))
                width = sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in letters)
                if width * int(corner[2]) > MAX_SHEET_CELLS:
                    raise InputError(
                        f"a sheet reaches to cell {corner[1]}{corner[2]}, which makes more than "
                        f"{MAX_SHEET_CELLS:,} cells. Delete stray cells, or save it as CSV."
                    )


def _open_sheet(sheet: "CalamineSheet", score: HeaderScore) -> Table:
    top = list(islice(_rows(sheet), HEADER_SEARCH_ROWS))
    position = find_header(top, score)
    headers = tuple(cell.strip() for cell in top[position])

    def load(positions: Sequence[int]) -> Cells:
        rows = islice(_rows(sheet), position + 1, None)
        return cells_from_rows(rows, positions, width=len(headers), first_row=position + 2)

    return Table(headers, load)


def _rows(sheet: "CalamineSheet") -> Iterator[list[str]]:
    return ([cell_text(cell) for cell in row] for row in sheet.iter_rows())
