import numpy as np
import rasterio
from affine import Affine
from numpy.testing import assert_array_equal

from fieldfare.rasters.grid import OFF_GRID, Grid
from fieldfare.rasters.sampling import values_at


def test_values_agree_with_rasterio_across_blocks(write_raster):
    rng = np.random.default_rng(0)
    with rasterio.open(write_raster(rng.random((600, 1100), np.float32))) as dataset:
        cells = rng.integers(600 * 1100, size=500)
        expected = list(dataset.sample(zip(*Grid.of(dataset).centres(cells), strict=True)))
        assert_array_equal(values_at(dataset, cells), np.ravel(expected))
        assert values_at(dataset, []).shape == (0,)


def test_nodata_masks_scale_and_offset(write_raster):
    path = write_raster(
        np.uint8([[4, 255, 6]]), nodata=255, mask=[[1, 1, 0]], scales=[0.5], offsets=[10]
    )
    with rasterio.open(path) as dataset:
        assert_array_equal(values_at(dataset, [2, 0, OFF_GRID, 1]), [np.nan, 12, np.nan, np.nan])


def test_points_beyond_each_edge_have_no_value_without_declared_nodata(write_raster):
    path = write_raster(np.ones((2, 2), "uint8"), crs=4326, transform=Affine(1, 0, 10, 0, -1, 52))
    with rasterio.open(path) as dataset:
        cells = Grid.of(dataset).cells_at(
            [9.9, 12.1, 11, 11, np.nan, 11], [51, 51, 52.1, 49.9, 51, 51]
        )
        assert_array_equal(values_at(dataset, cells), [*[np.nan] * 5, 1])


def test_western_points_fall_on_a_grid_numbered_0_to_360():
    grid = Grid("EPSG:4326", Affine(1, 0, 0, 0, -1, 1), 360, 1)
    assert grid.cells_at([-111.5, 20.5], [0.5, 0.5]).tolist() == [248, 20]
