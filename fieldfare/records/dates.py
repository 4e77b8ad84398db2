"""Give each row its first and last possible day."""

import re
from datetime import date, timedelta

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from fieldfare.errors import InputError
from fieldfare.records.column import Column
from fieldfare.records.date_text import read_span
from fieldfare.records.sheet import Sheet

Days = NDArray[np.datetime64]

_ORDERS = {"dmy": "dmy", "mdy": "mdy", "ymd": "ymd", "day-first": "dmy", "month-first": "mdy"}
# The day counts as the observer wrote it, so the time and its zone are dropped, not applied.
_TIME = (
    r"(?i)(T|,?\s+)(\d{1,2}:\d\d(:\d\d([.,]\d+)?)?|\d{6}(Z|\b))(\s*[ap]\.?m\b\.?)?"
    r"(\s*(Z|UTC|GMT|[A-Z]{1,3}[SDE]T)\b)?(\s?[+-]\d\d(:?\d\d)?\b)?"
)
_HEADER_HINT = re.compile(r"([dmy])\1*[-/._ ]([dmy])\2*[-/._ ]([dmy])")
_OPEN_ORDER = re.compile(r"(?<![\d/.-])\d{1,2}[/. -]+\d{1,2}[/. -]+\d{2}")


def check_date_order(date_order: str | None) -> str | None:
    if not date_order:
        return None
    if date_order.lower() not in _ORDERS:
        raise InputError(f"--date-order is '{date_order}', but must be dmy, mdy or ymd.")
    return _ORDERS[date_order.lower()]


def read_days(sheet: Sheet, date_order: str | None) -> tuple[Days, Days]:
    if not any(field in sheet for field in ("date", "last_date", "year")):
        unknown = np.broadcast_to(np.datetime64("NaT", "s"), len(sheet))
        return unknown, unknown
    starts, ends = (sheet[field].replace(_TIME, "").compact() for field in ("date", "last_date"))
    order = date_order or _settle_order(sheet, starts.distinct() + ends.distinct())
    first, last = _read_field(sheet, "date", starts, order)
    if "year" in sheet:
        undated = ~starts.filled()
        sheet["year"] = _joined_parts(sheet).put(~undated, "").compact()
        from_parts = _read_field(sheet, "year", sheet["year"], "ymd")
        first[undated], last[undated] = (days[undated] for days in from_parts)
    if "last_date" in sheet:
        last = np.where(ends.filled(), _read_field(sheet, "last_date", ends, order)[1], last)
        sheet.skip_value(last < first, "unreadable_date", "last_date", "is before the first day")
    return first, last


def _read_field(sheet: Sheet, field: str, column: Column, order: str) -> tuple[Days, Days]:
    spans = [read_span(text, order) for text in column.distinct()]
    unreadable = column.by_row(np.array([span is None for span in spans], dtype=bool))
    sheet.skip_value(unreadable, "unreadable_date", field, "is not a date")
    days = np.array([span or (None, None) for span in spans], "datetime64[s]").reshape(-1, 2)
    first, last = column.by_row(days[:, 0].copy()), column.by_row(days[:, 1].copy())
    # It is already tomorrow in some time zones.
    tomorrow = np.datetime64(date.today() + timedelta(days=1))
    sheet.skip_value(column.by_row(days[:, 0] > tomorrow), "future_date", field, "is in the future")
    return first, last


def _joined_parts(sheet: Sheet) -> Column:
    year, month, day = (sheet[part].replace(r"\.0+$", "") for part in ("year", "month", "day"))
    month = month.put(~year.filled(), "")
    day = day.put(~month.filled(), "")
    dash = pa.scalar("-", pa.large_string())
    joined = pc.binary_join_element_wise(year.text(), month.text(), day.text(), dash)
    return Column.from_cells(pc.utf8_rtrim(joined, "-"))


def _settle_order(sheet: Sheet, texts: list[str]) -> str:
    """Return the one order under which the column reads, or refuse the file."""
    texts = [text for text in texts if _OPEN_ORDER.search(text)]
    orders = ["dmy", "mdy"]
    if texts and all(re.fullmatch(r"\d\d-\d\d-\d\d", text) for text in texts):
        orders.append("ymd")
    readings = {text: {order: read_span(text, order) for order in orders} for text in texts}
    readable = {text: spans for text, spans in readings.items() if any(spans.values())}
    against = {
        order: next((text for text, spans in readable.items() if not spans[order]), None)
        for order in orders
    }
    possible = [order for order in orders if against[order] is None]
    column = f"column '{sheet.header('date')}'"
    if not possible:
        raise InputError(
            f"{column} mixes day-first dates ('{against['mdy']}') with month-first ones "
            f"('{against['dmy']}'). Correct them, or give --date-order dmy or mdy."
        )
    hint = _HEADER_HINT.search(sheet.header("date").lower())
    stated = "".join(hint.groups()) if hint else sheet.source.date_order
    if stated in possible:
        return stated
    for text, spans in readable.items():
        if len({spans[order] for order in possible}) > 1:
            raise InputError(
                f"the dates in {column} are ambiguous: '{text}' could have its day or its month "
                f"first. Give --date-order {' or '.join(possible)}."
            )
    return possible[0]
