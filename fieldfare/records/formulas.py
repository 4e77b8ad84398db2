"""Apostrophes that keep a spreadsheet from taking exported text for a formula."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fieldfare.records.sheet import Sheet

# Where a spreadsheet could start a cell, whatever separator it assumes, and then a formula.
_START, _FORMULA = r"(^|[;\t\r\n])", r"""([' "]*[=+\-@])"""
FORMULA, AS_TEXT = _START + _FORMULA, r"\1'\2"


def without_formula(cell: object) -> object:
    """Guard one cell. A signed number stays as it is, since it may be an identifier."""
    if not isinstance(cell, str) or re.fullmatch(r"[-+][\d.]+", cell):
        return cell
    return re.sub(FORMULA, AS_TEXT, cell)


def remove_apostrophes(sheet: Sheet) -> None:
    """Give the rows that an export has marked their text as it was."""
    from fieldfare.records.vocabulary import says_yes

    if (marked := says_yes(sheet["apostrophes"])).any():
        for field in sheet.headers:
            plain = sheet[field].replace(f"{_START}'{_FORMULA}", r"\1\2")
            sheet[field] = sheet[field].put(marked, plain)
