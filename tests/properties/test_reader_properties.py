"""What is written by Python's or GDAL's own writers is read back the same."""

import csv
import io
import re
from contextlib import suppress
from datetime import date

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import rasterio
import shapely
from affine import Affine
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from numpy.testing import assert_allclose
from openpyxl import Workbook

from fieldfare.csv_text import csv_text
from fieldfare.errors import InputError
from fieldfare.rasters.bands import find_bands
from fieldfare.rasters.sampling import values_at
from fieldfare.rasters.source import open_raster
from fieldfare.records.reader import read_records
from fieldfare.vectors import read_boundary
from occurrences.exports.text import csv_chunks
from occurrences.imports.skipped import skipped_csv
from tests.support.examples import seeded
from tests.support.pointers import features

HEADER = ["scientificName", "decimalLongitude", "decimalLatitude", "eventDate"]
NAMES = st.sampled_from(["Poa alpina", "Isoëtes lacustris", "Mentha × piperita"])
DAYS = st.dates(date(1900, 3, 1), date(2025, 12, 31))


def degrees(most):
    return st.integers(-most * 10**5, most * 10**5).map(lambda whole: whole / 10**5)


ROWS = st.lists(st.tuples(NAMES, degrees(180), degrees(90), DAYS), min_size=1, max_size=6)


@pytest.fixture
def new_path(tmp_path_factory):
    return lambda name: tmp_path_factory.mktemp("example") / name


def assert_holds(path, rows, **options):
    found = read_records(path, **options).rows
    names, x, y, days = zip(*rows, strict=True)
    assert_allclose(found[["longitude", "latitude"]], np.column_stack([x, y]), rtol=0, atol=1e-7)
    assert found["first_day"].to_numpy().astype("M8[D]").tolist() == list(days)
    assert [name.split()[0] for name in found["taxon"]] == [name.split()[0] for name in names]


@seeded(30)
@given(
    rows=ROWS,
    delimiter=st.sampled_from(",;\t|"),
    line_end=st.sampled_from(["\n", "\r\n"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    order=st.permutations(range(4)),
)
def test_any_dialect_gives_the_same_rows(
    new_path, rows, delimiter, line_end, quoting, encoding, order
):
    with (path := new_path("a.csv")).open("w", encoding=encoding, newline="") as file:
        writer = csv.writer(file, delimiter=delimiter, lineterminator=line_end, quoting=quoting)
        writer.writerows([row[place] for place in order] for row in (HEADER, *rows))
    assert_holds(path, rows)


@seeded(10)
@given(rows=ROWS)
def test_a_workbook_gives_its_rows(new_path, rows):
    book = Workbook()
    for row in (HEADER, *rows):
        book.active.append(row)
    book.save(path := new_path("a.xlsx"))
    assert_holds(path, rows)


@seeded(25)
@given(
    days=st.lists(DAYS, min_size=1, max_size=8),
    spelling=st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d %B %Y", "%b %d, %Y", "%Y%m%d"]),
)
def test_a_day_is_read_rightly_or_refused_as_ambiguous(new_path, days, spelling):
    lines = [HEADER, *(["Poa alpina", "8.5", "46.5", day.strftime(spelling)] for day in days)]
    (path := new_path("a.csv")).write_text("\n".join(map(";".join, lines)))
    try:
        assert_holds(path, [("Poa alpina", 8.5, 46.5, day) for day in days])
    except InputError:
        assert "/" in spelling
        assert max(day.day for day in days) <= 12


@seeded(40)
@given(
    cells=st.lists(
        st.lists(st.text("0123456789.,-+e°'NW/: T", max_size=9), min_size=3, max_size=3), max_size=6
    )
)
def test_every_row_is_kept_on_the_globe_or_skipped_with_a_reason(new_path, cells):
    rows = [["Poa alpina", "8.5", "46.5", "2020-05-26"], *(["Poa annua", *row] for row in cells)]
    (path := new_path("a.csv")).write_text("\n".join(map("\t".join, [HEADER, *rows])))
    with suppress(InputError):
        records = read_records(path, date_order="dmy")
        assert len(records.rows) + len(records.skipped) == len(rows)
        assert (records.rows[["longitude", "latitude"]].abs().fillna(0) <= [180, 90]).all(axis=None)


@pytest.mark.parametrize(
    ("ending", "driver"), [("json", "GeoJSON"), ("kml", "KML"), ("gpkg", "GPKG")]
)
def test_a_damaged_boundary_is_valid_or_refused(new_path, ending, driver):
    whole = features(new_path(f"land.{ending}"), driver=driver).read_bytes()

    @seeded(25)
    @given(st.dictionaries(st.integers(0, len(whole) - 1), st.integers(0, 255), max_size=4))
    def check(damage):
        content = bytes(damage.get(place, byte) for place, byte in enumerate(whole))
        (path := new_path(f"land.{ending}")).write_bytes(content)
        with suppress(InputError):
            boundary = read_boundary(path)
            assert boundary.is_valid
            assert shapely.box(-180, -90, 180, 90).covers(boundary)

    check()


@seeded(20)
@given(
    stored=arrays("int16", array_shapes(min_dims=2, max_dims=2), elements=st.integers(-3, 300)),
    kind=st.sampled_from([("tif", "GTiff"), ("asc", "AAIGrid"), ("bil", "EHdr"), ("img", "HFA")]),
)
def test_an_uploaded_raster_gives_its_cells(new_path, stored, kind):
    path = new_path(f"rain.{kind[0]}")
    place = {"crs": "EPSG:32612", "transform": Affine(30, 0, 4e5, 0, -30, 44e5), "nodata": 0}
    with rasterio.open(path, "w", kind[1], *stored.T.shape, 1, dtype="int16", **place) as file:
        file.write(stored, 1)
    (band,) = find_bands(list(path.parent.iterdir()), path.parent)
    with open_raster(band.paths[0]) as dataset:
        found = values_at(dataset, np.arange(-1, stored.size + 1))
    assert_allclose(found, [np.nan, *np.where(stored, stored, np.nan).flat, np.nan])


@seeded(60)
@given(text=st.text("=+-@;,\t\r\n\"' a", min_size=1, max_size=8))
def test_no_export_starts_a_cell_with_a_formula(text):
    for content in (
        b"".join(csv_chunks([pa.table({"notes": [text]})])).decode("utf-8-sig"),
        b"".join(skipped_csv([(2, "reason", text)])).decode("utf-8-sig"),
        csv_text(pd.DataFrame({text: [text], "kind": pd.Categorical([text])})),
    ):
        for row in csv.reader(io.StringIO(content, newline="")):
            # A spreadsheet may split at another separator, whatever the quotes say.
            cells = (part for cell in row for part in re.split("[;\t\r\n]", cell))
            assert not any(cell.lstrip(' "').startswith(tuple("=+-@")) for cell in cells)
