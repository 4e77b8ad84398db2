"""What a file would bring in, worked out without storing any of it."""

from contextlib import suppress
from tempfile import TemporaryFile
from typing import Any

import pandas as pd

from fieldfare.errors import InputError
from fieldfare.records.reader import Layout, Records, read_layout, read_records
from jobs.files import file_put, local_path
from occurrences.imports.skipped import skipped_csv
from occurrences.models import ImportDraft

ROWS_SHOWN = 5
MAP_CELLS_ACROSS = 70
TEXTS = ("locality", "observer", "common_name", "notes")


def draft_read(draft: ImportDraft) -> dict[str, Any]:
    """Return the draft's preview, which holds an `error` if the file cannot be used as it is."""
    path = local_path(draft.file)
    options = {name: value for name, value in draft.options.items() if name != "vouched"}
    try:
        records = read_records(path, **options)
    except InputError as error:
        layout = Layout("table", {}, ())
        with suppress(InputError):
            columns, encoding = options.get("columns", {}), options.get("encoding")
            layout = read_layout(path, columns=columns, encoding=encoding)
        return {**_layout(layout), "error": str(error)}
    with TemporaryFile() as file:
        file.writelines(skipped_csv(records.skipped.itertuples(index=False)))
        file.seek(0)
        file_put(draft.skipped_file, file)
    return {**_layout(records), **_content(records)}


def _layout(layout: Layout) -> dict[str, Any]:
    return {"source": layout.source, "columns": layout.columns, "headers": layout.headers}


def _content(records: Records) -> dict[str, Any]:
    rows, skipped = records.rows, records.skipped
    problems = skipped.groupby("reason").agg(
        count=("row", "size"), row=("row", "first"), detail=("detail", "first")
    )
    return {
        "read": records.read,
        "usable": len(rows),
        "skipped": len(skipped),
        "taxa": rows["taxon"].nunique(),
        "without_status": int((rows["verification"] == "").sum()),
        "undated": int(rows["first_day"].isna().sum()),
        "absences": int((rows["finding"] == "not_found").sum()),
        "hidden": int((rows["obscured"] | rows["private"]).sum()),
        "problems": problems.reset_index().to_dict("records"),
        "first_rows": _first_rows(rows),
        "points": _points(rows),
        "own_id": records.own_id,
        "guessed_encoding": records.guessed_encoding,
        "accented": _accented(rows) if records.guessed_encoding else [],
    }


def _first_rows(rows: pd.DataFrame) -> list[dict[str, Any]]:
    first = rows.head(ROWS_SHOWN)
    days = {day: first[day].dt.strftime("%Y-%m-%d").fillna("") for day in ("first_day", "last_day")}
    shown = ["row", "taxon", "longitude", "latitude", "finding", "verification"]
    return first[shown].assign(**days).to_dict("records")


def _points(rows: pd.DataFrame) -> list[list[float]]:
    """Return one row's longitude and latitude from each cell of a grid over them all."""
    places = rows[["longitude", "latitude"]]
    step = max((places.max() - places.min()).max(), 1e-6) / MAP_CELLS_ACROSS
    return places[~(places // step).duplicated()].round(5).to_numpy().tolist()


def _accented(rows: pd.DataFrame) -> list[str]:
    """Return some of the text that a wrong encoding would spoil."""
    texts = pd.concat([rows[name].drop_duplicates() for name in TEXTS])
    return texts[~texts.str.isascii()].head(3).str.slice(0, 80).tolist()
