import hashlib
from pathlib import Path
from tempfile import mkdtemp
from zipfile import ZipFile

import numpy as np
import pytest
import rasterio
from affine import Affine
from numpy.testing import assert_allclose, assert_array_equal
from scipy.io import netcdf_file

from fieldfare.errors import InputError
from fieldfare.rasters.align import align_layer
from fieldfare.rasters.bands import find_bands, mosaic_of
from fieldfare.rasters.grid import Grid
from fieldfare.rasters.source import open_raster, read_values

ORIGIN = Affine(100, 0, 400_000, 0, -100, 4_400_000)
both_ways = pytest.mark.parametrize("trusted", [False, True])


@pytest.fixture
def bands(tmp_path):
    def find(*files, **options):
        return find_bands(files, Path(mkdtemp(dir=tmp_path)), **options)

    return find


def values_of(band):
    with open_raster(band.paths[0]) as dataset:
        return read_values(dataset, band=band.number)


def aligned(tmp_path, paths, grid, **options):
    path = tmp_path / "aligned.tif"
    align_layer(paths, path, grid=grid, boundary=None, categorical=False, **options)
    with rasterio.open(path) as dataset:
        return dataset.read(1)


def virtual(source):
    return (
        '<VRTDataset rasterXSize="2" rasterYSize="1"><SRS>EPSG:32612</SRS>'
        "<GeoTransform>0,1,0,1,0,-1</GeoTransform>"
        '<VRTRasterBand dataType="Float32" band="1"><SimpleSource>'
        f"<SourceFilename>{source}</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>"
    )


@both_ways
@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize(
    ("ending", "driver"), [("asc", "AAIGrid"), ("bil", "EHdr"), ("tif", "GTiff")]
)
def test_a_raster_comes_with_its_sidecars(
    tmp_path, write_raster, bands, ending, driver, zipped, trusted
):
    name = f"Rain (mm).{ending}"
    write_raster(np.int16([[1, -9, 3]]), name, driver=driver, nodata=-9, scales=[2], offsets=[1])
    files = sorted(tmp_path.iterdir())
    if zipped:
        with ZipFile(tmp_path / "climate.zip", "w") as archive:
            archive.writestr("data/readme.txt", "Notes")
            archive.writestr(f"__MACOSX/data/._{name}", "")
            for file in files:
                archive.write(file, f"data/{file.name}")
        files = [tmp_path / "climate.zip"]
    (band,) = bands(*files, trusted=trusted)
    assert (band.name, band.source) == ("Rain (mm)", name)
    assert_array_equal(values_of(band), [[3, np.nan, 7]])


@both_ways
def test_each_packed_netcdf_variable_is_a_layer_the_right_way_up(tmp_path, bands, trusted):
    with netcdf_file(tmp_path / "climate.nc", "w") as file:
        for axis, units, values in (("lat", "north", [40, 41]), ("lon", "east", [248, 249, 250])):
            file.createDimension(axis, len(values))
            variable = file.createVariable(axis, "d", [axis])
            variable[:], variable.units = values, f"degrees_{units}"
        for name, offset in (("tmin", 0.0), ("tmax", 100.0)):
            variable = file.createVariable(name, "h", ["lat", "lon"])
            variable[:] = [[2, 4, -9], [6, 8, 10]]
            variable.scale_factor, variable.add_offset = 0.5, offset
            variable._FillValue = np.int16(-9)
    found = {band.name: band for band in bands(tmp_path / "climate.nc", trusted=trusted)}
    assert_array_equal(values_of(found["tmax"]), [[103, 104, 105], [101, 102, np.nan]])
    grid = Grid("EPSG:4326", Affine(1, 0, -112.5, 0, -1, 41.5), 2, 1)
    assert_allclose(aligned(tmp_path, found["tmin"].paths, grid), [[3, 4]])
    assert found["tmin"].sha256 != found["tmax"].sha256


def test_a_checksum_follows_the_file_its_band_and_an_assumed_crs(write_raster, bands):
    path = write_raster([[1.0]])
    assert bands(path)[0].sha256 == hashlib.sha256(path.read_bytes()).hexdigest()
    path = write_raster(np.ones((2, 1, 1)), crs=None)
    assert (
        len({b.sha256 for crs in ("EPSG:32612", "EPSG:32613") for b in bands(path, crs=crs)}) == 4
    )


def test_tiles_give_what_the_whole_raster_gives(tmp_path, write_raster, bands):
    whole = np.random.default_rng(0).integers(0, 1000, (40, 60)).astype("int16")
    whole[5, 29] = -9
    east = ORIGIN @ Affine.translation(30, 0)
    overlapping = np.where(np.arange(35) < 30, whole[:, :35], -9).astype("int16")
    tiles = bands(
        write_raster(overlapping, "a.tif", nodata=-9),
        write_raster(whole[:, 30:] * 2 - 6, "b.tif", transform=east, scales=[0.5], offsets=[3]),
    )
    (mosaic,) = mosaic_of(tiles, "height", tmp_path)
    grid = Grid("EPSG:32612", ORIGIN @ Affine.translation(1.3, 1.3) @ Affine.scale(0.7), 80, 50)
    expected = aligned(tmp_path, write_raster(whole, nodata=-9), grid)
    assert_allclose(aligned(tmp_path, mosaic.paths, grid), expected)
    assert (mosaic.name, mosaic.source) == ("height", "a.tif, b.tif")


def test_tiles_may_differ_in_cell_size_but_not_in_bands(tmp_path, write_raster, bands):
    coarse = ORIGIN @ Affine.translation(2, 0) @ Affine.scale(2)
    tiles = write_raster(np.ones((2, 2)), "a.tif"), write_raster([[2.0]], "b.tif", transform=coarse)
    (mosaic,) = mosaic_of(bands(*tiles), "height", tmp_path)
    grid = Grid("EPSG:32612", ORIGIN, 4, 1)
    assert_array_equal(aligned(tmp_path, mosaic.paths, grid), [[1, 1, 2, 2]])
    with pytest.raises(InputError, match="same number of bands"):
        mosaic_of(bands(*tiles, write_raster(np.ones((2, 1, 1)))), "height", tmp_path)


@pytest.mark.parametrize("ending", ["vrt", "tif", "asc", "bil", "nc", "hgt"])
def test_only_a_trusted_raster_may_point_at_another(tmp_path, write_raster, bands, ending):
    pointer = tmp_path / f"pointer.{ending}"
    pointer.write_text(virtual(write_raster([[7.0, 8.0]], "other.tif")))
    with ZipFile(tmp_path / "pointer.zip", "w") as archive:
        archive.write(pointer, pointer.name)
    for upload in (pointer, tmp_path / "pointer.zip"):
        with pytest.raises(InputError, match="pointer"):
            bands(upload)
    assert_array_equal(values_of(*bands(pointer, trusted=True)), [[7, 8]])


def test_raw_cells_that_spell_a_virtual_raster_stay_cells(tmp_path, write_raster, bands):
    text = np.frombuffer(virtual(write_raster([[7.0, 8.0]], "other.tif")).encode(), np.uint8)
    write_raster([text], "raw.bil", driver="EHdr")
    assert_array_equal(values_of(*bands(*tmp_path.glob("raw.*"))), [text])


def test_no_sidecar_may_point_elsewhere(tmp_path, write_raster, bands):
    other, path = write_raster([[0.0, 0.0]], "other.tif"), write_raster([[1.0, 2.0]], "rain.tif")
    (tmp_path / "rain.tif.ovr").write_text(virtual(other))
    (tmp_path / "rain.tif.msk").write_text(virtual(other))
    (band,) = bands(path, tmp_path / "rain.tif.ovr")
    assert [file.name for file in band.paths[0].parent.iterdir()] == ["rain.tif"]
    (tmp_path / "rain.tif.aux.xml").write_text(
        '<PAMDataset><Metadata domain="OVERVIEWS">'
        f'<MDI key="OVERVIEW_FILE">{other}</MDI></Metadata></PAMDataset>'
    )
    with pytest.raises(InputError, match=r"rain\.tif: it keeps its overviews in another file"):
        bands(path, tmp_path / "rain.tif.aux.xml")
    (tmp_path / "rain.prj").write_text(f"+init={tmp_path}/systems:1")
    with pytest.raises(InputError, match="refers to another file"):
        bands(path, tmp_path / "rain.prj")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.zip", b"PK\x03\x04 cut short", "a.zip: the archive is damaged"),
        ("a.zip", b"PK\x05\x06" + bytes(18), "no raster in a.zip"),
        ("a.nc", b"\x89HDF\r\n\x1a\n", "a.nc is not NetCDF, is damaged"),
        ("a.asc", b"ncols 9\nnrows 9\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2\n", "damaged"),
        ("a.asc", b"ncols 99999\nnrows 99999\nxllcorner 0\nyllcorner 0\ncellsize 1\n1\n", "a.asc"),
    ],
)
def test_an_unusable_upload_is_named(tmp_path, bands, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        bands(tmp_path / name)
