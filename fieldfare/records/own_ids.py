"""A table's own numbering, which tells rows apart only within one named dataset."""

import numpy as np

from fieldfare.errors import InputError
from fieldfare.records.column import Column
from fieldfare.records.identity import MAX_ID_LENGTH, Values
from fieldfare.records.sheet import Sheet


def own_id_header(sheet: Sheet) -> str | None:
    """Return the header of the column that gives each usable row a number of its own."""
    return None if _fault(sheet) else sheet.header(_field(sheet))


def dataset_ids(sheet: Sheet, values: Values, dataset: str) -> Column:
    if fault := _fault(sheet):
        raise InputError(f"--dataset needs an identifier for each row, but {fault}.")
    sources, ids = values["source"], values["source_id"]
    assert isinstance(sources, Column) and isinstance(ids, Column)
    # A colon in the name would let two datasets make the same identifier.
    prefix = " ".join(dataset.replace(":", " ").casefold().split())[:MAX_ID_LENGTH]
    own = _own_ids(sheet).convert(lambda text: f"{prefix}:{text}")
    return ids.put(sources.equals(sheet.source.key), own)


def _field(sheet: Sheet) -> str:
    return "own_id" if "own_id" in sheet else "id"


def _own_ids(sheet: Sheet) -> Column:
    # A spreadsheet may have formatted the number.
    return sheet[_field(sheet)].replace(r"^(\d+)[.,]0$", r"\1").compact()


def _fault(sheet: Sheet) -> str | None:
    if sheet.source.id_pattern:
        return "this service's records have identifiers already. Leave it out"
    if _field(sheet) not in sheet:
        return "no column holds one. Name one 'id'"
    ids = _own_ids(sheet)
    uses = np.bincount(ids.codes[sheet.usable], minlength=len(ids.values))
    for rows, fault in (
        (~ids.filled(), "is empty in"),
        (uses[ids.codes] > 1, "repeats the value in"),
        (ids.matches(f"(?s).{{{MAX_ID_LENGTH + 1}}}"), "is too long in"),
    ):
        if (faulty := rows & sheet.usable).any():
            row = sheet.row_numbers[faulty.argmax()]
            return f"column '{sheet.header(_field(sheet))}' {fault} row {row}"
    return None
