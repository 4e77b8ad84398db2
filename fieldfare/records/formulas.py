"""Apostrophes that keep a spreadsheet from taking exported text for a formula."""

from fieldfare.records.sheet import Sheet
from fieldfare.records.vocabulary import says_yes

# Where a spreadsheet could start a cell, whatever separator it assumes, and then a formula.
_START, _FORMULA = r"(^|[;\t\r\n])", r"""([' "]*[=+\-@])"""
FORMULA = _START + _FORMULA


def remove_apostrophes(sheet: Sheet) -> None:
    """Give the rows that an export has marked their text as it was."""
    if (marked := says_yes(sheet["apostrophes"])).any():
        for field in sheet.headers:
            plain = sheet[field].replace(f"{_START}'{_FORMULA}", r"\1\2")
            sheet[field] = sheet[field].put(marked, plain)
