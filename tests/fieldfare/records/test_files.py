import datetime
import gzip
import json
import sqlite3
import zipfile
from contextlib import closing

import numpy as np
import openpyxl
import pyogrio
import pyogrio.raw
import pytest
import shapely

from fieldfare.errors import InputError
from fieldfare.records import limits
from fieldfare.records.reader import read_records

TABLE = "taxon,lon,lat,date\nPoa alpina,-111,40.125,2018-05-03\n"


def test_a_zipped_table_is_found_among_other_members(zipped):
    path = zipped({"README.txt": "Hello", "data/a.csv": TABLE, "__MACOSX/data/._a.csv": "x"})
    assert read_records(path).rows.taxon.tolist() == ["Poa alpina"]


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"a.csv": TABLE, "b.csv": TABLE}, r"several tables \(a.csv, b.csv\)"),
        ({"photo.jpg": "x"}, "no table"),
        ({"a.csv": gzip.compress(TABLE.encode())}, "archive inside an archive"),
        ({"a.shp": "x"}, r"lacks the \.shx"),
        ({"a.shp": "<OGRVRTDataSource/>", "a.shx": "", "a.dbf": ""}, "not a shapefile"),
    ],
)
def test_an_unusable_zip_is_refused(zipped, members, message):
    with pytest.raises(InputError, match=message):
        read_records(zipped(members))


def test_an_archive_that_unpacks_too_far_is_refused(read, zipped, monkeypatch):
    monkeypatch.setattr(limits, "FREE_UNPACKED_BYTES", 1000)
    content = TABLE + "\n" * 2_000_000
    with pytest.raises(InputError, match="unpacks to more than"):
        read(gzip.compress(content.encode()))
    with pytest.raises(InputError, match="unpacks to more than"):
        read_records(zipped({"a.csv": content}))


def test_a_workbook_is_read_from_its_sheet_of_records(read, tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active["A1"] = "About this survey"
    workbook.create_sheet("Empty")
    sheet = workbook.create_sheet("Records")
    rows = {
        3: ["Survey"],
        5: ["Taxon", "Lon", "Lat", "Date"],
        7: ["Poa alpina", -111, 40.125, datetime.datetime(2018, 5, 3, 14, 30)],
    }
    for number, row in rows.items():
        for column, value in enumerate(row, 2):
            sheet.cell(number, column, value)
    workbook.save(tmp_path / "upload")
    records = read_records(tmp_path / "upload")
    assert records.rows.row.tolist() == [7]
    assert records.rows.source_id.tolist() == read(TABLE).rows.source_id.tolist()


def geojson(*geometries, **members):
    properties = {"species": "Poa alpina", "date": "2018-05-03"}
    features = [{"type": "Feature", "geometry": g, "properties": properties} for g in geometries]
    return json.dumps({"type": "FeatureCollection", "features": features, **members})


def test_geojson_gives_a_point_for_each_feature(read):
    patch = shapely.Polygon([(0, 0), (3, 0), (3, 1), (1, 1), (1, 3), (0, 3)])
    point = {"type": "Point", "coordinates": [-111, 40.125]}
    records = read(geojson(point, patch.__geo_interface__, None))
    assert records.rows.source_id[0] == read(TABLE).rows.source_id[0]
    assert patch.contains(shapely.Point(records.rows.longitude[1], records.rows.latitude[1]))
    assert records.skipped.reason.tolist() == ["no_coordinates"]


def test_geojson_may_name_its_system_but_not_link_to_one(read):
    point = {"type": "Point", "coordinates": [500_000, 0]}
    named = {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::32612"}}
    assert read(geojson(point, crs=named)).rows.longitude[0] == pytest.approx(-111)
    with pytest.raises(InputError, match="named coordinate system"):
        read(geojson(point, crs={"type": "link", "properties": {"href": "other.prj"}}))


def write_features(path, **options):
    pyogrio.raw.write(
        path,
        shapely.to_wkb([shapely.Point(500_000, 4_400_000)]),
        [np.array(["Poa alpina"], object), np.array(["2018-05-03"], "M8[D]"), np.array([2.125])],
        ["scientificName", "eventDate", "accuracy"],
        geometry_type="Point",
        crs="EPSG:32612",
        **options,
    )
    return path


@pytest.mark.filterwarnings("ignore:Normalized/laundered")
@pytest.mark.parametrize("ending", ["gpkg", "shp"])
def test_a_vector_file_brings_its_own_system(tmp_path, zipped, ending):
    path = write_features(tmp_path / f"weeds.{ending}")
    if ending == "shp":
        path = zipped({part.name: part.read_bytes() for part in tmp_path.glob("weeds.*")})
    row = read_records(path, crs="EPSG:27700").rows.iloc[0]
    assert (row.taxon, str(row.first_day.date())) == ("Poa alpina", "2018-05-03")
    assert (row.longitude, row.latitude) == pytest.approx((-111, 39.7499), abs=1e-4)
    assert row.accuracy_m == 2.125


def test_a_geopackage_with_two_layers_is_refused(tmp_path):
    write_features(tmp_path / "weeds.gpkg", layer="north")
    with pytest.raises(InputError, match="north, south"):
        read_records(write_features(tmp_path / "weeds.gpkg", layer="south"))


def test_a_geopackage_with_a_virtual_table_is_refused(tmp_path):
    path = write_features(tmp_path / "weeds.gpkg")
    with closing(sqlite3.connect(path)) as database:
        database.execute("CREATE VIRTUAL TABLE words USING fts5(word)")
    with pytest.raises(InputError, match="'words' is computed"):
        read_records(path)


def test_a_workbook_with_a_far_stray_cell_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("fieldfare.records.workbook_extent.MAX_SHEET_CELLS", 1000)
    workbook = openpyxl.Workbook()
    workbook.active["A1"] = workbook.active["AB100"] = "stray"
    workbook.save(tmp_path / "far.xlsx")
    with pytest.raises(InputError, match="row 100 and column 28"):
        read_records(tmp_path / "far.xlsx")


def test_a_workbook_that_understates_its_extent_is_refused(tmp_path, zipped):
    workbook = openpyxl.Workbook()
    workbook.active["A1"] = workbook.active["B2"] = "stray"
    workbook.save(tmp_path / "near.xlsx")
    with zipfile.ZipFile(tmp_path / "near.xlsx") as honest:
        members = {name: honest.read(name) for name in honest.namelist()}
    sheet = "xl/worksheets/sheet1.xml"
    members[sheet] = members[sheet].replace(b'<c r="B2"', b'<c r="Z1000000"')
    with pytest.raises(InputError, match="row 1,000,000 and column 26"):
        read_records(zipped(members))


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.filterwarnings("ignore:Normalized/laundered")
def test_a_shapefile_keeps_its_absences_though_its_headers_are_cut(tmp_path, zipped, step):
    ids = [f"https://example.org/{number}" for number in (1, 2)]
    terms = [("occurrenceID", ids), ("occurrenceStatus", ["present", "absent"])][::step]
    fields = {"species": ["Poa alpina"] * 2, **dict(terms)}
    pyogrio.raw.write(
        tmp_path / "plots.shp",
        shapely.to_wkb(shapely.points([8.5, 8.6], [46.5, 46.6])),
        [np.array(values, dtype=object) for values in fields.values()],
        list(fields),
        geometry_type="Point",
        crs="EPSG:4326",
    )
    rows = read_records(zipped({p.name: p.read_bytes() for p in tmp_path.glob("plots.*")})).rows
    assert (rows.finding.tolist(), rows.source_id.tolist()) == (["found", "not_found"], ids)
