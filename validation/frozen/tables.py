"""A report as one table, in CSV and Excel."""

import csv
import io
from typing import Any

from django.utils import timezone

from fieldfare.field_test.criteria import COUNTED, Outcome
from fieldfare.records.formulas import without_formula
from validation.models import FrozenReport

FIGURES = (
    *("taxon", "kind", "version", "verdict", "sentence", "reports", "hits", "rate"),
    *("suitable_share", "lift", "chi_square", "p_value", "holm_p_value", "above_target"),
    *("sites", "site_rate", "interval_low", "interval_high", "verdict_p_value"),
    *("holm_verdict_p_value", "sites_needed", "unknown_error"),
    *("target", "alpha", "minimum_reports", "max_error_m"),
)
SHARES = ("rate", "suitable_share", "site_rate", "interval_low", "interval_high", "target")
REASONS = [reason for reason in Outcome if reason not in COUNTED]


def _rows(report: FrozenReport) -> list[list[Any]]:
    """Return the header, then a row for each map."""
    header = [*FIGURES, *(f"excluded_{reason}" for reason in REASONS)]
    header += ["verdict_today", "cutoff", "rule", "layers", "inputs_sha256", "area", "date"]
    rows = [header]
    for figures in report.taxa:
        low, high = figures["interval"] or (None, None)
        flat, inputs = figures | {"interval_low": low, "interval_high": high}, figures["inputs"]
        rows.append(
            [
                *(flat[name] for name in FIGURES),
                *(figures["excluded"].get(reason, 0) for reason in REASONS),
                (figures["today"] or figures)["verdict"],
                *(inputs["cutoff"], inputs["rule"], ", ".join(sorted(inputs["layers"]))),
                *(inputs["sha256"], report.area.name, str(timezone.localdate(report.created_at))),
            ]
        )
    return rows


def as_csv(report: FrozenReport) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(without_formula, row) for row in _rows(report))
    return text.getvalue().encode("utf-8-sig")


def as_excel(report: FrozenReport) -> bytes:
    from xlsxwriter import Workbook

    file, (header, *rows) = io.BytesIO(), _rows(report)
    with Workbook(file, {"in_memory": True}) as book:
        book.set_properties({"title": report.title})
        sheet, percent = book.add_worksheet("Accuracy"), book.add_format({"num_format": "0.0%"})
        sheet.write_row(0, 0, header, book.add_format({"bold": True}))
        for number, row in enumerate(rows, start=1):
            for column, (name, cell) in enumerate(zip(header, row, strict=True)):
                # `write` would take text such as {=1+1} for an array formula.
                write = sheet.write_string if isinstance(cell, str) else sheet.write
                write(number, column, cell, percent if name in SHARES else None)
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, len(rows), len(header) - 1)
        sheet.autofit(300)
    return file.getvalue()
