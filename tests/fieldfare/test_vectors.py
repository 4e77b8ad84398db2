import json
import sqlite3
from zipfile import ZipFile

import numpy as np
import pyogrio
import pytest
import shapely
from pyproj import Transformer

from fieldfare.errors import InputError
from fieldfare.vectors import read_boundary, read_regions

WEST, EAST = shapely.box(-112, 40, -111.9, 40.1), shapely.box(-111.9, 40, -111.8, 40.1)


def projected(geometry, crs):
    to_crs = Transformer.from_crs(4326, crs, always_xy=True)
    return shapely.transform(geometry, to_crs.transform, interleaved=False)


def write(path, geometries, crs="EPSG:4326", **columns):
    data = [np.array(values, object) for values in columns.values()]
    wkb = shapely.to_wkb(geometries)
    driver = "KML" if path.suffix == ".kml" else None
    pyogrio.raw.write(
        path, wkb, data, list(columns), crs=crs, driver=driver, geometry_type="Unknown"
    )
    return path


def assert_same_area(boundary, expected):
    assert isinstance(boundary, shapely.MultiPolygon)
    assert boundary.is_valid
    assert not boundary.has_z
    assert (boundary ^ expected).area < 0.002 * expected.area


@pytest.mark.parametrize("trusted", [False, True])
@pytest.mark.parametrize("ending", ["geojson", "gpkg", "shp", "kml"])
def test_each_format_gives_the_union_and_the_regions(tmp_path, ending, trusted):
    halves = shapely.force_3d(projected([WEST, EAST], 26912))
    path = write(tmp_path / f"area.{ending}", halves, "EPSG:26912", name=["Añil", "East"])
    assert_same_area(read_boundary(path, crs="EPSG:3857", trusted=trusted), WEST | EAST)
    regions = read_regions(path, trusted=trusted)
    assert list(regions) == ["Añil", "East"]
    assert_same_area(regions["East"], EAST)


def test_a_zipped_folder_without_a_prj_needs_a_crs(tmp_path):
    write(tmp_path / "area.shp", [projected(WEST, 26912)], "EPSG:26912")
    with ZipFile(tmp_path / "upload", "w") as archive:
        archive.writestr("__MACOSX/data/._area.shp", "")
        for ending in ("shp", "shx", "dbf"):
            archive.write(tmp_path / f"area.{ending}", f"data/area.{ending}")
    with pytest.raises(InputError, match=r"area\.zip does not say.*--crs"):
        read_boundary(tmp_path / "upload", name="area.zip")
    assert_same_area(read_boundary(tmp_path / "upload", crs="EPSG:26912"), WEST)


def test_geojson_in_metres_needs_a_crs(tmp_path):
    path = tmp_path / "area.geojson"
    path.write_text(shapely.to_geojson(projected(WEST, 26912)))
    with pytest.raises(InputError, match="not longitudes and latitudes"):
        read_boundary(path)
    assert_same_area(read_boundary(path, crs="EPSG:26912"), WEST)


def test_crossed_rings_are_mended_holes_kept_and_points_ignored(tmp_path):
    bow_tie = shapely.Polygon([(0, 0), (2, 2), (2, 0), (0, 2)])
    frame = shapely.box(5, 5, 8, 8) - shapely.box(6, 6, 7, 7)
    path = write(tmp_path / "area.geojson", [bow_tie, frame, shapely.Point(9, 9), None])
    assert_same_area(read_boundary(path), shapely.make_valid(bow_tie) | frame)


@pytest.mark.parametrize("crs", ["EPSG:4326", "EPSG:3460"])
@pytest.mark.parametrize("east", [181, -179])
def test_an_area_is_cut_at_the_antimeridian(tmp_path, crs, east):
    fiji = projected(shapely.box(179, -17, east, -16.9), crs)
    boundary = read_boundary(write(tmp_path / "fiji.gpkg", [fiji], crs))
    assert sorted(round(part.centroid.x, 1) for part in boundary.geoms) == [-179.5, 179.5]


def test_the_world_and_a_polar_cap_keep_their_extent(tmp_path):
    world = shapely.box(-180, -60, 180, 85)
    assert_same_area(read_boundary(write(tmp_path / "world.gpkg", [world])), world)
    cap = write(tmp_path / "cap.gpkg", [shapely.Point(0, 0).buffer(500_000)], "EPSG:3031")
    assert_same_area(read_boundary(cap), shapely.box(-180, -90, 180, -85.404))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "does not exist"),
        ("", "cannot be read"),
        ("{broken", "cannot be read"),
        (json.dumps({"type": "FeatureCollection", "features": []}), "holds no polygons"),
        (shapely.to_geojson(shapely.box(0, 0, 1e15, 1e15)), "lies outside the range"),
        (shapely.to_geojson(WEST.boundary), "holds no polygons"),
    ],
)
def test_unusable_files_are_named(tmp_path, text, message):
    path = tmp_path / "area.geojson"
    if text is not None:
        path.write_text(text)
    with pytest.raises(InputError, match=f"area.geojson {message}"):
        read_boundary(path)


def test_the_name_column_is_found_and_namesakes_are_joined(tmp_path):
    path = write(
        tmp_path / "regions.gpkg",
        [WEST, EAST, shapely.box(0, 0, 1, 1)],
        COUNTYFP=["001", "002", "003"],
        STATE_NAME=["Utah"] * 3,
        CO_NAME=["Cache", "Cache ", "Rich"],
    )
    regions = read_regions(path)
    assert list(regions) == ["Cache", "Rich"]
    assert_same_area(regions["Cache"], WEST | EAST)
    with pytest.raises(InputError, match="no column that names"):
        read_regions(write(tmp_path / "bare.gpkg", [WEST]))


def test_real_counties_fill_their_state(real_data):
    counties = read_regions(real_data / "boundaries/wisconsin_counties.geojson")
    assert len(counties) == 72
    assert "Dane" in counties
    state = read_boundary(real_data / "boundaries/wisconsin_state.geojson")
    assert_same_area(state, shapely.union_all(list(counties.values())))


@pytest.mark.parametrize("name", ["area.vrt", "area.geojson", "area.shp", "area.kml", "area.gpkg"])
def test_only_a_trusted_file_may_point_at_another(tmp_path, name):
    other = write(tmp_path / "other.geojson", [WEST])
    pointer = tmp_path / name
    pointer.write_text(
        f'<OGRVRTDataSource><OGRVRTLayer name="other"><SrcDataSource>{other}</SrcDataSource>'
        "</OGRVRTLayer></OGRVRTDataSource>"
    )
    with ZipFile(tmp_path / "area.zip", "w") as archive:
        archive.write(pointer, name)
    for upload in (pointer, tmp_path / "area.zip"):
        with pytest.raises(InputError, match=r"cannot be read|no polygons"):
            read_boundary(upload)
    assert_same_area(read_boundary(pointer, trusted=True), WEST)


def test_a_coordinate_system_cannot_come_from_another_file(tmp_path):
    write(tmp_path / "other.shp", [WEST])
    link = {"type": "link", "properties": {"href": str(tmp_path / "other.prj"), "type": "esriwkt"}}
    path = tmp_path / "area.geojson"
    path.write_text(json.dumps(shapely.geometry.mapping(WEST) | {"crs": link}))
    with pytest.raises(InputError, match=r"area\.geojson: its coordinate system is not an EPSG"):
        read_boundary(path)

    definition = f"+proj=longlat +ellps=GRS80 +nadgrids={tmp_path}/shift.gsb"
    (tmp_path / "other.prj").write_text(definition)
    with pytest.raises(InputError, match="refers to another file"):
        read_boundary(tmp_path / "other.shp")
    (tmp_path / "other.prj").unlink()
    with pytest.raises(InputError, match="refers to another file"):
        read_boundary(tmp_path / "other.shp", crs=definition)


def test_a_geopackage_with_a_computed_table_is_refused(tmp_path):
    path = write(tmp_path / "area.gpkg", [WEST])
    database = sqlite3.connect(path)
    database.execute("CREATE VIRTUAL TABLE words USING fts5(text)")
    database.close()
    with pytest.raises(InputError, match=r"area\.gpkg: .* computed"):
        read_boundary(path)


def test_a_member_cannot_be_unpacked_outside_the_scratch_folder(tmp_path):
    with ZipFile(tmp_path / "area.zip", "w") as archive:
        archive.writestr(f"../../..{tmp_path}/escaped.geojson", shapely.to_geojson(WEST))
    assert_same_area(read_boundary(tmp_path / "area.zip"), WEST)
    assert not (tmp_path / "escaped.geojson").exists()
