import shutil
import subprocess

import numpy as np
import pytest
import rasterio
import shapely
from affine import Affine
from numpy.testing import assert_allclose, assert_array_equal
from pyproj import Transformer
from rasterio.windows import Window

from fieldfare.errors import CancelledError, InputError
from fieldfare.rasters import warp
from fieldfare.rasters.align import align_layer, band_names
from fieldfare.rasters.area_grid import count_cells, grid_for_boundary
from fieldfare.rasters.grid import Grid
from fieldfare.vectors import read_boundary

# Each cell covers three by three of `write_raster`'s.
COARSE = Grid("EPSG:32612", Affine(300, 0, 400_000, 0, -300, 4_400_000), 2, 1)
UTAH = shapely.box(-114, 37, -109, 42)


@pytest.fixture
def align(tmp_path):
    def run(source, grid=COARSE, boundary=None, categorical=False, **options):
        path = tmp_path / "aligned.tif"
        summary = align_layer(
            source, path, grid=grid, boundary=boundary, categorical=categorical, **options
        )
        with rasterio.open(path) as dataset:
            assert Grid.of(dataset).matches(grid)
            return dataset.read(1), summary

    return run


def test_finer_cells_give_their_mean_without_the_missing_ones(align, write_raster):
    values = np.float32([[1, 2, 9, 5, 5, 5], [-9, np.nan, -3.4e38, 5, 5, 5], [4, 4, 4, 5, 5, 77]])
    path = write_raster(values, nodata=-9, mask=values != 77, scales=[10], offsets=[1])
    aligned, summary = align(path)
    assert_allclose(aligned, [[41, 51]])
    assert (summary.minimum, summary.maximum, summary.cells) == (41, 51, 2)


def test_finer_classes_give_their_mode(align, write_raster):
    values = np.int32([[7, 7, 7, 1, 2, 2], [7, 1, 7, 3, 1, 2], [9, 9, 7, 2, 2, 1]])
    assert_array_equal(align(write_raster(values), categorical=True)[0], [[7, 2]])


def test_coarser_classes_are_not_blended(align, write_raster):
    fine = Grid("EPSG:32612", Affine(50, 0, 400_000, 0, -50, 4_400_000), 4, 1)
    path = write_raster(np.uint8([[10, 50], [10, 50]]))
    assert_array_equal(align(path, fine, categorical=True)[0], [[10, 10, 50, 50]])
    assert_allclose(align(path, fine)[0], [[10, 20, 40, 50]])


@pytest.mark.parametrize("cell_size", [20_000, 150_000], ids=["bilinear", "mean"])
@pytest.mark.parametrize(
    "boundary",
    [UTAH, shapely.box(-4, 48, 4, 53), shapely.box(176, 5, 180, 9) | shapely.box(-180, 5, -177, 9)],
    ids=["utah", "greenwich", "antimeridian"],
)
@pytest.mark.parametrize(
    "transform",
    [Affine(0.5, 0, -180, 0, -0.5, 90), Affine(0.5, 0, 0, 0, 0.5, -90)],
    ids=["usual", "south-up-0-to-360"],
)
def test_world_maps_land_in_the_right_place(align, write_raster, transform, boundary, cell_size):
    def surface(longitude, latitude):
        return latitude + 60 * np.sin(np.radians(longitude))

    world = surface(*transform @ np.meshgrid(np.arange(720) + 0.5, np.arange(360) + 0.5))
    grid = grid_for_boundary(boundary, cell_size=cell_size)
    aligned, summary = align(write_raster(world, crs=4326, transform=transform), grid, boundary)

    assert (summary.cells, summary.missing_cells) == (count_cells(grid, boundary), 0)
    cells = np.flatnonzero(~np.isnan(aligned))
    degrees = Transformer.from_crs(grid.crs, 4326, always_xy=True).transform(*grid.centres(cells))
    assert_allclose(aligned.ravel()[cells], surface(*degrees), atol=cell_size / 1e6)


@pytest.mark.parametrize("crs", [4326, 4267], ids=["wgs84", "nad27"])
@pytest.mark.parametrize("degrees", [0.02, 0.2], ids=["mean", "bilinear"])
def test_windows_leave_no_seams(write_raster, monkeypatch, degrees, crs):
    noise = np.random.default_rng(0).random((round(5 / degrees),) * 2)
    noise[noise < 0.05] = np.nan
    path = write_raster(noise, crs=crs, transform=Affine(degrees, 0, -114, 0, -degrees, 42))
    grid = grid_for_boundary(UTAH, cell_size=5000)
    everything = Window(0, 0, grid.width, grid.height)
    with rasterio.open(path) as dataset:
        warper = warp.Warper(dataset, grid, band=1, categorical=False)
        whole = warper.read(everything)
        monkeypatch.setattr(warp, "MAX_PATCH_CELLS", noise.size // 3)
        assert_allclose(warper.read(everything), whole, atol=1e-3)


def test_cells_of_the_area_that_the_source_misses_are_counted(align, write_raster):
    path = write_raster(
        np.ones((30, 15)), crs=4326, transform=Affine(0.2, 0, -114.5, 0, -0.2, 42.5)
    )
    grid = grid_for_boundary(UTAH, cell_size=5000)
    _, summary = align(path, grid, UTAH)
    assert summary.cells + summary.missing_cells == count_cells(grid, UTAH)
    assert summary.missing_cells == pytest.approx(summary.cells, rel=0.05)


@pytest.mark.parametrize(
    ("values", "written", "options", "message"),
    [
        (np.ones((3, 6)), {"crs": 32633}, {}, "no values inside the study area"),
        (np.ones((3, 6)), {"crs": None}, {"crs": "EPSG:4326"}, "not longitudes and latitudes"),
        (np.full((3, 6), np.nan), {}, {}, "no values inside the study area"),
        (np.ones((3, 6)), {}, {"band": 2}, "no band 2"),
        (np.full((3, 6), 0.5), {}, {"categorical": True}, "fractions such as 0.5"),
        (np.full((3, 6), 2**24 + 1, "int32"), {}, {"categorical": True}, "Renumber"),
    ],
)
def test_unusable_sources_leave_nothing(align, write_raster, values, written, options, message):
    path = write_raster(values, **written)
    with pytest.raises(InputError, match=f"rain.tif .*{message}"):
        align(path, name="rain.tif", **options)
    assert list(path.parent.iterdir()) == [path]


def test_measurements_marked_categorical_are_refused(align, write_raster):
    path = write_raster(np.arange(400, dtype="int16").reshape(20, 20))
    with rasterio.open(path) as dataset, pytest.raises(InputError, match="more than 200 classes"):
        align(path, Grid.of(dataset), categorical=True)


def test_cancelling_leaves_nothing(align, write_raster):
    def cancel(share, step):
        raise CancelledError

    path = write_raster(np.ones((3, 6)))
    with pytest.raises(CancelledError):
        align(path, progress=cancel)
    assert list(path.parent.iterdir()) == [path]


def test_bands_are_named_and_aligned_one_by_one(align, write_raster):
    bands = np.ones((4, 3, 6)) * np.arange(4)[:, None, None]
    path = write_raster(bands, "climate.tif", descriptions=["rain", "", "twin", "twin"])
    assert band_names(path) == ["rain", "climate_2", "climate_3", "climate_4"]
    assert_array_equal(align(path, band=3)[0], [[2, 2]])
    single = write_raster([[1.0]], crs=None, descriptions=["Band 1"])
    assert band_names(single, name="slope.asc") == ["slope"]


needs_gdalwarp = pytest.mark.skipif(
    not shutil.which("gdalwarp"), reason="gdalwarp is not installed"
)


def gdalwarp(source, grid, method, folder):
    bounds = rasterio.transform.array_bounds(grid.height, grid.width, grid.transform)
    options = f"-q -overwrite -et 0 -ot Float32 -dstnodata nan -r {method}".split()
    place = ["-t_srs", grid.crs, "-te", *bounds, "-ts", grid.width, grid.height]
    reference = folder / "reference.tif"
    subprocess.run(["gdalwarp", *options, *map(str, place), source, reference], check=True)
    with rasterio.open(reference) as dataset:
        return dataset.read(1)


@needs_gdalwarp
@pytest.mark.parametrize(
    ("method", "degrees"), [("bilinear", 0.004), ("average", 0.0008), ("near", 0.004)]
)
def test_four_windows_agree_with_one_gdalwarp(align, write_raster, tmp_path, method, degrees):
    grid = Grid("EPSG:32612", Affine(100, 0, 400_000, 0, -100, 4_400_000), 540, 540)
    side = round(0.8 / degrees)
    values = np.random.default_rng(0).integers(0, 100, (side, side)).astype("float32")
    transform = Affine(degrees, 0, -112.25, 0, -degrees, 39.9)
    source = write_raster(values, crs="EPSG:4326", transform=transform)
    aligned, summary = align(source, grid, None, categorical=method == "near")
    assert summary.missing_cells == 0
    differs = np.abs(aligned - gdalwarp(source, grid, method, tmp_path)) > 0.05
    # A centre on the very border of two classes may fall to either.
    assert differs.mean() <= (2e-4 if method == "near" else 0)


@needs_gdalwarp
def test_real_layers_agree_with_gdalwarp(align, real_data, tmp_path):
    boundary = read_boundary(real_data / "utah-weeds/utah_state.geojson")
    grid = grid_for_boundary(boundary, cell_size=1000)
    sources = sorted((real_data / "utah-weeds/rasters").glob("*.tif"))
    assert len(sources) == 18
    for source in sources:
        method = {"ecoregions": "near", "forest_mask": "average"}.get(source.stem, "bilinear")
        aligned, summary = align(source, grid, boundary, categorical=method == "near")
        expected = gdalwarp(source, grid, method, tmp_path)[~np.isnan(aligned)]
        tolerance = 1e-4 * (summary.maximum - summary.minimum)
        assert_allclose(aligned[~np.isnan(aligned)], expected, atol=tolerance, err_msg=source.name)
        assert summary.missing_cells < 0.001 * summary.cells
