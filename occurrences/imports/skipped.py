"""Skipped rows as a file that a spreadsheet opens safely."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import islice

from django.core.files.storage import default_storage
from django.http import StreamingHttpResponse

from fieldfare.records.formulas import without_formula
from occurrences.models import ImportDraft, ImportRun, SkippedRow

FILE_NAME = "skipped-rows.csv"
ROWS_PER_WRITE = 5000


def skipped_csv(rows: Iterable[tuple[int, str, str]]) -> Iterator[bytes]:
    yield "row,reason,detail\r\n".encode("utf-8-sig")
    rows = iter(rows)
    while batch := list(islice(rows, ROWS_PER_WRITE)):
        text = io.StringIO()
        csv.writer(text).writerows(
            (row, reason, without_formula(detail)) for row, reason, detail in batch
        )
        yield text.getvalue().encode()


def run_download(run: ImportRun) -> StreamingHttpResponse:
    rows = SkippedRow.objects.filter(run=run).order_by("row").values_list("row", "reason", "detail")
    return _download(skipped_csv(rows.iterator()))


def draft_download(draft: ImportDraft) -> StreamingHttpResponse:
    if not draft.is_ready:
        return _download(skipped_csv([]))
    return _download(default_storage.open(draft.skipped_file))


def _download(content: Iterable[bytes]) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        content,
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="{FILE_NAME}"'},
    )
