import gzip

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from fieldfare.errors import InputError
from fieldfare.records import limits
from fieldfare.records.reader import read_records

HEADER = "taxon,longitude,latitude,date"
ROW = "Carduus nutans L.,-111.5,40.25,2018-05-26"


def test_a_plain_table_fills_every_column(read):
    records = read(HEADER, ROW)
    assert (records.source, records.headers) == ("table", tuple(HEADER.split(",")))
    assert records.columns == {header: header for header in records.headers}
    assert " ".join(records.rows.columns) == (
        "row source source_id uuid source_status verification taxon common_name taxon_group "
        "longitude latitude accuracy_m obscured private first_day last_day finding wild harm "
        "voucher observer licence locality notes abundance infested_area_m2"
    )
    assert list(records.rows.columns[records.rows.isna().any()]) == [
        "accuracy_m",
        "infested_area_m2",
    ]
    row = records.rows.iloc[0]
    assert (row.taxon, row.longitude, row.latitude) == ("Carduus nutans", -111.5, 40.25)
    assert (row.finding, row.verification, row.wild) == ("found", "", True)


def test_every_row_is_accounted_for_under_its_spreadsheet_number(read):
    records = read(
        "Weed survey",
        "",
        HEADER + ",other",
        ROW + ',"two\nlines"',
        "",
        ",,,,",
        ",-111.5,40.25,,",
        "Poa alpina,,40.25,,",
        "Poa alpina,40.25,-111.5,,",
        ",,,,only this",
        ROW + ",",
    )
    assert records.rows.row.tolist() == [4, 11]
    assert records.skipped.to_numpy().tolist() == [
        [7, "no_taxon", "Column 'taxon' is empty."],
        [8, "no_coordinates", "Column 'longitude' is empty."],
        [
            9,
            "impossible_coordinates",
            "Column 'latitude' holds '-111.5', which is beyond 90 degrees.",
        ],
        [10, "no_taxon", "Column 'taxon' is empty."],
    ]
    assert records.read == 6


def test_a_header_alone_has_no_rows(read):
    assert read(HEADER).read == read(HEADER.encode()).read == 0


def test_columns_override_the_mapping(read):
    columns = {"taxon": "Was", "longitude": "A", "latitude": "b", "first_day": "Wann", "notes": ""}
    records = read("Was;A;B;Wann;notes;species", "Poa alpina;8;46;2001;hello;x", columns=columns)
    row = records.rows.iloc[0]
    assert (row.taxon, row.latitude, row.first_day.year, row.notes) == ("Poa alpina", 46, 2001, "")


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (b"", {}, "it is empty"),
        (b"taxon,longitude\nPoa alpina,8\n", {}, "no column holds the latitude.*taxon, longitude"),
        (b"lon,lat\n8,46\n", {}, "no column holds the taxon"),
        (HEADER.encode(), {"columns": {"taxon": "Art"}}, "no column 'Art'"),
        (HEADER.encode(), {"columns": {"colour": "date"}}, "no field 'colour'"),
        (HEADER.encode(), {"date_order": "ydm"}, "--date-order"),
        (HEADER.encode(), {"crs": "EPSG:0"}, "--crs"),
        (gzip.compress(HEADER.encode())[:-9], {}, "cannot be read"),
        (b"PK\x03\x04 cut short", {}, "cannot be read"),
        (b"\xd0\xcf\x11\xe0 cut short", {}, "workbook"),
        (b"SQLite format 3\0 cut short", {}, "GeoPackage"),
        (b'{"type": ', {}, "JSON"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), {}, "not a table"),
    ],
)
def test_a_faulty_file_is_refused_by_name(read, content, options, message):
    with pytest.raises(InputError, match=f"^survey.csv: .*{message}"):
        read(content, name="survey.csv", **options)


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"gone\.csv: .*No such file"):
        read_records(tmp_path / "gone.csv")


def test_too_many_rows_are_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 2)
    assert read(HEADER, ROW, ROW).read == 2
    with pytest.raises(InputError, match="more than 2 rows"):
        read(HEADER, ROW, ROW, ROW)


CELLS = st.one_of(
    st.text("0123456789-/., :°'NWe²٣", max_size=10),
    st.text(st.characters(exclude_characters='|"\r\n', codec="utf-8"), max_size=6),
    st.sampled_from(["", "12.5", "2018", "Poa alpina"]),
)


@settings(max_examples=60, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.lists(CELLS, min_size=9, max_size=9), min_size=1, max_size=6))
def test_any_cells_give_accounted_rows_or_a_message(read, rows):
    header = "taxon|lon|lat|date|year|accuracy|gridref|coordinates|other"
    try:
        records = read(header, *("|".join([*row[:-1], "filled"]) for row in rows))
    except InputError as error:
        assert str(error).startswith("records.csv: ")
    else:
        assert records.read == len(rows)
        assert records.rows.latitude.between(-90, 90).all()
