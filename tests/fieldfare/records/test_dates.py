from datetime import date

import pytest

from fieldfare.errors import InputError


def spans(records):
    days = records.rows[["first_day", "last_day"]].to_numpy().astype("M8[D]").astype(str)
    return [tuple(pair) for pair in days.tolist()]


def test_spellings_of_one_day(read_column):
    spellings = [
        "2018-05-26",
        "2018/5/26",
        "20180526",
        "26 May 2018",
        "26-MAY-18",
        "May 26, 2018",
        "Saturday 26th May 2018",
        "26May2018",
        "26.V.2018",
        "26 de mayo de 2018",
        "26. Mai 2018",
        "26/05/2018",
        "26.5.18",
        "43246",
        "43246.75",
        "2018-05-26T23:30:00-07:00",
        "2018-05-26 23:30:00 UTC",
        "26/05/2018 7:39 PM CEST",
        "2018年5月26日",
        "2018-05-26T10:00Z/2018-05-26T11:00Z",
        "20180526T101500Z",
        "Sat May 26 10:15:00 2018",
    ]
    assert spans(read_column("date", *spellings)) == [("2018-05-26",) * 2] * len(spellings)


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("2004", "2004-01-01", "2004-12-31"),
        ("1930-01", "1930-01-01", "1930-01-31"),
        ("Feb 2020", "2020-02-01", "2020-02-29"),
        ("05/2018", "2018-05-01", "2018-05-31"),
        ("1987-00-00", "1987-01-01", "1987-12-31"),
        ("1923-06-25/1923-06-27", "1923-06-25", "1923-06-27"),
        ("2023-09-05/18", "2023-09-05", "2023-09-18"),
        ("2018-05/06", "2018-05-01", "2018-06-30"),
        ("1990-1995", "1990-01-01", "1995-12-31"),
        ("01/02/2019 to 26/02/2019", "2019-02-01", "2019-02-26"),
        ("Before 1990", "NaT", "1990-12-31"),
        ("unknown", "NaT", "NaT"),
        ("NA", "NaT", "NaT"),
    ],
)
def test_a_period_keeps_its_start_and_end(read_column, text, first, last):
    assert spans(read_column("date", text)) == [(first, last)]


def test_parts_fill_in_for_a_missing_date(read_column):
    records = read_column("date|year|month|day", "|2004||", "|2004.0|2|3", "2001|1999||", "|||")
    assert spans(records) == [
        ("2004-01-01", "2004-12-31"),
        ("2004-02-03", "2004-02-03"),
        ("2001-01-01", "2001-12-31"),
        ("NaT", "NaT"),
    ]


def test_a_second_column_ends_a_range(read_column):
    records = read_column("date from|date to", "2004|2005-02", "2004|2003")
    assert spans(records) == [("2004-01-01", "2005-02-28")]
    assert records.skipped.reason.tolist() == ["unreadable_date"]


@pytest.mark.parametrize(("other", "day"), [("13/02/2020", "02-01"), ("02/13/2020", "01-02")])
def test_one_day_above_twelve_settles_the_column(read_column, other, day):
    assert spans(read_column("date", "01/02/2020", other))[0][0] == f"2020-{day}"


@pytest.mark.parametrize(
    "cells", [["01/02/2020", "2020-05-26"], ["13/02/2020", "02/13/2020"], ["18-05-20"]]
)
def test_an_unsettled_column_refuses_the_file(read_column, cells):
    with pytest.raises(InputError, match=r"column 'Obs date'.*--date-order"):
        read_column("Obs date", *cells)


@pytest.mark.parametrize(
    ("order", "day"),
    [("day-first", "2003-02-01"), ("mdy", "2003-01-02"), ("ymd", "2001-02-03")],
)
def test_the_order_can_be_given(read_column, order, day):
    assert spans(read_column("date", "01/02/03", date_order=order)) == [(day, day)]


def test_a_day_equal_to_its_month_is_not_ambiguous(read_column):
    assert spans(read_column("date", "05/05/2020")) == [("2020-05-05",) * 2]


def test_a_bad_date_skips_its_row(read_column):
    unreadable = ["spring", "2019-02-30", "26 May", "0", "2019/2018", "日付", "99/99/2019"]
    records = read_column("date", *unreadable, f"{date.today().year + 2}-01-01")
    assert records.skipped.reason.tolist() == ["unreadable_date"] * 7 + ["future_date"]
    assert records.skipped.detail[0] == "Column 'date' holds 'spring', which is not a date."


def test_a_header_may_state_the_order(read_column):
    assert spans(read_column("Date (dd/mm/yyyy)", "01/02/2020")) == [("2020-02-01",) * 2]
