import numpy as np
import pytest
from affine import Affine
from numpy.testing import assert_array_equal

from fieldfare.errors import InputError
from fieldfare.rasters.source import open_raster, read_values


def read(path, **options):
    with open_raster(path, **options) as dataset:
        return read_values(dataset)


def test_missing_unreadable_and_truncated_files_are_named(tmp_path, write_raster):
    with pytest.raises(InputError, match=r"rain\.tif does not exist"):
        read(tmp_path / "rain.tif")
    (tmp_path / "upload").write_text("not a raster")
    with pytest.raises(InputError, match=r"rain\.tif cannot be read"):
        read(tmp_path / "upload", name="rain.tif")
    path = write_raster(np.ones((200, 200)))
    path.write_bytes(path.read_bytes()[:5000])
    with pytest.raises(InputError, match=r"layer\.tif is damaged"):
        read(path)


def test_a_file_without_a_crs_takes_the_given_one_and_keeps_the_rest(write_raster):
    values = np.int16([[1, -9, 3]])
    path = write_raster(values, crs=None, nodata=-9, scales=[2], offsets=[1], mask=[[1, 1, 0]])
    with pytest.raises(InputError, match="--crs"):
        read(path)
    with pytest.raises(InputError, match="EPSG:0 is not a known"):
        read(path, crs="EPSG:0")
    with open_raster(path, crs="EPSG:32612") as dataset:
        assert dataset.crs.to_epsg() == 32612
        assert_array_equal(read_values(dataset), [[3, np.nan, np.nan]])


def test_a_declared_crs_wins(write_raster):
    with open_raster(write_raster([[1.0]]), crs="EPSG:4326") as dataset:
        assert dataset.crs.to_epsg() == 32612


@pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")
def test_a_plain_picture_is_refused(write_raster):
    with pytest.raises(InputError, match="where its cells lie"):
        read(write_raster([[1.0]], crs=None, transform=Affine.identity()), crs="EPSG:4326")


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_every_spelling_of_nodata_is_missing(write_raster, dtype):
    values = np.array([[0, -9999.9, -3.4e38, -3.4028234e38, np.nan, np.inf]], dtype)
    assert_array_equal(read(write_raster(values, nodata=-9999.9)), [[0, *[np.nan] * 5]])


def test_an_ascii_grid_is_read(write_raster):
    path = write_raster(np.int32([[1, -9]]), "a.asc", driver="AAIGrid", crs=None, nodata=-9)
    assert_array_equal(read(path, crs="EPSG:32612"), [[1, np.nan]])


def test_the_usual_nodata_counts_only_where_none_is_declared(write_raster):
    values = np.array([[-9999, -32768, 3]], np.int16)
    assert_array_equal(read(write_raster(values)), [[np.nan, np.nan, 3]])
    assert_array_equal(read(write_raster(values, nodata=-32768)), [[-9999, np.nan, 3]])
    assert_array_equal(read(write_raster(np.array([[0, 255]], np.uint8))), [[0, 255]])


def test_metres_that_claim_to_be_degrees_need_their_true_system(write_raster):
    path = write_raster([[1.0]], crs="EPSG:4326")
    with pytest.raises(InputError, match="not longitudes and latitudes"):
        read(path)
    with open_raster(path, crs="EPSG:32612") as dataset:
        assert dataset.crs.to_epsg() == 32612
