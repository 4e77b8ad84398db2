"""Plot tables, which have a row for each plot and a column for each species."""

import re
from collections.abc import Mapping

import numpy as np

from fieldfare.records.column import Column
from fieldfare.records.limits import check_rows
from fieldfare.records.sheet import Sheet
from fieldfare.records.sources import Source
from fieldfare.records.table import Cells, Table
from fieldfare.records.vocabulary import FINDINGS, word_key

_NAME = re.compile(r"[A-Za-z]{3,}([ _.]+([a-z-]+|[A-Z-]+)\b|_[a-z-]+|_[A-Z-]+)[\w .,()&×-]*")
_CODE = re.compile(r"[A-Za-z]+_?\d+")
# A header with one of these words is a predictor, a model's output or a note on the plot.
_NOT_SPECIES = re.compile(
    r"\b(annual|area|aspect|bare|bio|burned|burnt|canopy|class|code|count|cover|date|days?|"
    r"density|depth|dist|distance|elev|elevation|gam|gbm|glm|grazed|habitat|height|id|index|is|"
    r"land|layer|litter|max|mean|min|moisture|name|no|num|number|ph|plot|prec|precip|"
    r"precipitation|pred|radiation|rain|rainfall|rf|richness|road|sample|site|size|slope|soil|"
    r"sum|survey|temp|temperature|total|transect|type|use|visit|year|zone)\b"
)
# A count, a percentage, or a class of Braun-Blanquet's scale.
_AMOUNT = re.compile(r"<?\d+([.,]\d+)? ?%?|[+r]|2[abm]")
_ZERO = re.compile(r"0+([.,]0+)? ?%?|\.")


def load_plots(table: Table, source: Source, positions: Mapping[str, int]) -> Sheet | None:
    """Return a row for each filled cell of a species' column, or None if there are none."""
    # These describe a whole plot, and would be wrong for each species in it.
    of_one_record = ("id", "own_id", "abundance", "count", "presence", "finding")
    positions = {field: p for field, p in positions.items() if field not in of_one_record}
    candidates = [
        position
        for position, header in enumerate(table.headers)
        if position not in positions.values() and _may_name_species(header)
    ]
    cells = table.load(sorted({*positions.values(), *candidates}))
    species = {
        p: cells.columns[p]
        for p in candidates
        if _holds_species(table.headers[p], cells.columns[p])
    }
    if not species:
        return None

    filled = np.column_stack([column.filled() for column in species.values()])
    check_rows(int(filled.sum()))
    plots, taxa = np.nonzero(filled)
    per_plot = {position: cells.columns[position] for position in positions.values()}
    long = Cells(per_plot, cells.row_numbers, cells.overlong).take(plots)
    sheet = Sheet(source, long, positions, table.headers)

    offsets = np.cumsum([0, *(len(column.values) for column in species.values())])[:-1]
    codes = np.column_stack([column.codes for column in species.values()])[filled] + offsets[taxa]
    amounts = Column.of([text for column in species.values() for text in column.distinct()], codes)
    sheet["taxon"] = Column.of([_spaced(table.headers[position]) for position in species], taxa)
    sheet["presence"] = amounts.convert(lambda text: _finding(text) or text)
    if not all(_is_yes_or_no(column) for column in species.values()):
        sheet["abundance"] = amounts.put(~sheet["presence"].equals("found"), "")
    return sheet


def _may_name_species(header: str) -> bool:
    words = re.sub(r"[\W_\d]+", " ", header.lower())
    shaped = _NAME.fullmatch(header) or _CODE.fullmatch(header)
    return bool(shaped) and not _NOT_SPECIES.search(words)


def _holds_species(header: str, column: Column) -> bool:
    if _CODE.fullmatch(header):
        return _is_yes_or_no(column)
    findings = column.convert(_finding)
    mostly_readable = findings.filled().sum() >= 0.8 * column.filled().sum()
    # A measurement has a value in every plot, and many different ones.
    measured = findings.equals("found").all() and len(column.values) > 10
    return bool(mostly_readable and not measured)


def _is_yes_or_no(column: Column) -> bool:
    return all(word_key(text) in FINDINGS for text in column.distinct() if text)


def _finding(text: str) -> str:
    if _ZERO.fullmatch(text):
        return "not_found"
    if _AMOUNT.fullmatch(text):
        return "found"
    return FINDINGS.get(word_key(text), "")


def _spaced(header: str) -> str:
    """Undo the underscores or points that statistics packages put in a name."""
    return header if " " in header or _CODE.fullmatch(header) else re.sub(r"[_.]+", " ", header)
