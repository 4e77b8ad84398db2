from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.utils.module_loading import import_string

from fieldfare.errors import InputError
from fieldfare.progress import Progress, silent
from occurrences.exports.formats import Format, format_of
from occurrences.exports.selection import Selection


def records_stream(
    selection: Selection, kind: Format, on_rows: Callable[[int], None] = lambda count: None
) -> Iterator[bytes]:
    """Return the file's content, piece by piece. A refusal comes before the first piece."""
    from occurrences.exports.rows import tables

    if refusal := kind.refusal(selection):
        raise InputError(refusal)

    def counted(table: Any) -> Any:
        on_rows(len(table))
        return table

    write = import_string(f"occurrences.exports.{kind.writer}")
    return write(map(counted, tables(selection.reports)))


def records_export(*, selection: Selection, path: Path, progress: Progress = silent) -> int:
    """Write the whole file or none, in the format of its ending. Return how many rows it has."""
    written = 0

    def count(rows: int) -> None:
        nonlocal written
        written += rows
        progress(written / max(selection.count, written, 1), f"Writing {path.name}")

    chunks = records_stream(selection, format_of(path.name), count)
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".fieldfare-", dir=path.parent) as scratch:
        with (draft := Path(scratch, path.name)).open("wb") as file:
            file.writelines(chunks)
        draft.replace(path)
    return written
