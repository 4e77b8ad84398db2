"""Each reader of uploads refuses each file that points elsewhere, and touches nothing."""

from pathlib import Path
from tempfile import mkdtemp

import pytest
import rasterio
from numpy.testing import assert_array_equal
from pyproj import CRS

from fieldfare.errors import InputError
from fieldfare.rasters.bands import find_bands
from fieldfare.rasters.crs import parse_crs
from fieldfare.rasters.source import open_raster, read_values
from fieldfare.rasters.uploaded import UPLOAD_DRIVERS
from fieldfare.records.files import open_table
from fieldfare.records.projection import is_projected
from fieldfare.vectors import read_boundary
from tests.support.pointers import CELLS, Pointers, raster

ARCHIVES = ("parent_paths", "links")
RASTERS = (
    *(f"vrt {ending[1:]}" for ending in (*UPLOAD_DRIVERS, ".vrt")),
    *("vrt_of_a_url", "zipped_vrt", "overviews_in_a_sidecar", "img_with_cells_elsewhere"),
    *("crs_in_a_sidecar", "crs_in_a_prj", "crs_in_netcdf"),
    *("netcdf4 link", "netcdf4 external", "netcdf4 virtual"),
)
VECTORS = (
    *(f"vector_vrt land.{ending}" for ending in ("vrt", "shp", "gpkg", "kml", "geojson")),
    *("gdal_pipeline", "linked_crs", "kml_entities", "kml_network_link", "gml_entities"),
    *("geopackage_view", "geopackage_virtual_table", "crs_in_a_geopackage", "crs_in_a_shapefile"),
    "archive_descriptor",
)


@pytest.fixture
def pointers(tripwire, tmp_path):
    return Pointers(tripwire, tmp_path / "uploads")


def cells_of(files, scratch, **options):
    band, *_ = find_bands(files, Path(mkdtemp(dir=scratch)), **options)
    with open_raster(band.paths[0]) as dataset:
        return read_values(dataset)


READERS = {
    "raster": cells_of,
    "boundary": lambda files, scratch: read_boundary(files[0]),
    "table": lambda files, scratch: open_table(files[0], lambda headers: 0, scratch),
}
CASES = [
    *(("raster", kind) for kind in RASTERS + ARCHIVES),
    *((reader, kind) for reader in ("boundary", "table") for kind in VECTORS + ARCHIVES),
]


@pytest.mark.parametrize(("reader", "kind"), CASES)
def test_a_file_that_points_elsewhere_is_refused(pointers, tripwire, tmp_path, reader, kind):
    maker, *arguments = kind.split()
    files = getattr(pointers, maker)(*arguments)
    before = {marker: marker.read_bytes() for marker in tripwire.folder.iterdir()}
    tripwire.arm()
    try:
        found = READERS[reader](files, tmp_path)
    except InputError:
        found = None
    assert not tripwire.touched()
    # To the reader of tables, XML is a line of text: it has no columns that anything could use.
    assert found is None or (reader == "table" and not found.has_geometry)
    assert {marker: marker.read_bytes() for marker in tripwire.folder.iterdir()} == before


@pytest.mark.parametrize("read", [parse_crs, is_projected])
def test_a_typed_coordinate_system_names_no_file(pointers, tripwire, read):
    with_grid = CRS(f"+proj=longlat +ellps=GRS80 +nadgrids={pointers.tif}")
    tripwire.arm()
    for text in (pointers.init, pointers.init.replace("=", " = "), with_grid.to_json()):
        with pytest.raises(InputError, match="refers to another file"):
            read(text)
    assert not tripwire.touched()


def test_the_tripwire_notices_what_a_trusted_file_may_do(pointers, tripwire, tmp_path):
    files = pointers.vrt()
    tripwire.arm()
    assert_array_equal(cells_of(files, tmp_path, trusted=True), CELLS)
    assert tripwire.touched() == ["marker.tif"]
    with pytest.raises(InputError):
        cells_of(pointers.vrt_of_a_url(), tmp_path, trusted=True)
    assert "the server" in tripwire.touched()


@pytest.mark.parametrize(
    ("name", "driver", "options"),
    [
        ("rain.nc", "netCDF", {"format": "NC4", "compress": "deflate"}),
        ("rain.img", "HFA", {"compressed": True}),
        ("rain.jp2", "JP2OpenJPEG", {"reversible": True, "quality": 100, "gmljp2": False}),
        ("rain.jp2", "JP2OpenJPEG", {"reversible": True, "quality": 100, "geojp2": False}),
    ],
)
def test_formats_that_could_point_elsewhere_are_read_if_not(tmp_path, name, driver, options):
    path = raster(tmp_path / name, driver, **options)
    assert_array_equal(cells_of([path], tmp_path), CELLS)


def test_the_overviews_that_an_img_names_stay_unread(tripwire, tmp_path):
    path = raster(tmp_path / f"{'a' * 150}.img", "HFA")
    with rasterio.Env(HFA_USE_RRD=True), rasterio.open(path, "r+") as dataset:
        dataset.build_overviews([2])
    overviews = path.with_suffix(".rrd").rename(tripwire.folder / "marker.rrd")
    way = f"../markers/{overviews.name}".rjust(len(path.name), "/").replace("/", ".", 1)
    path.write_bytes(path.read_bytes().replace(f"{path.stem}.rrd".encode(), way.encode()))
    tripwire.arm()
    assert_array_equal(cells_of([path], tmp_path), CELLS)
    assert not tripwire.touched()


@pytest.mark.parametrize("where", ["url", "text"])
def test_a_jp2_cannot_take_its_coordinate_system_from_elsewhere(
    pointers, tripwire, tmp_path, where
):
    path = raster(tmp_path / "rain.jp2", "JP2OpenJPEG", geojp2=False)
    Path(f"{path}.aux.xml").unlink(missing_ok=True)
    content = path.read_bytes()
    start = content.index(b"<gml:FeatureCollection")
    end = content.index(b"</gml:FeatureCollection>")
    gml = content[start:end].replace(
        b"urn:ogc:def:crs:EPSG::4326", str(getattr(pointers, where)).encode()
    )
    # Indentation makes room, so that the box keeps its length.
    gml = b" ".join(gml.split()).ljust(end - start)
    assert len(gml) == end - start
    path.write_bytes(content[:start] + gml + content[end:])
    tripwire.arm()
    with pytest.raises(InputError, match="does not say which coordinate system"):
        cells_of([path], tmp_path)
    assert not tripwire.touched()
