"""Tables in Excel and OpenDocument workbooks."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from fieldfare.errors import InputError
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


def _open_sheet(sheet: CalamineSheet, score: HeaderScore) -> Table:
    top = list(islice(_rows(sheet), HEADER_SEARCH_ROWS))
    position = find_header(top, score)
    headers = tuple(cell.strip() for cell in top[position])

    def load(positions: Sequence[int]) -> Cells:
        rows = islice(_rows(sheet), position + 1, None)
        return cells_from_rows(rows, positions, width=len(headers), first_row=position + 2)

    return Table(headers, load)


def _rows(sheet: CalamineSheet) -> Iterator[list[str]]:
    return ([cell_text(cell) for cell in row] for row in sheet.iter_rows())
