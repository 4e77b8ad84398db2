import shutil
import subprocess

import numpy as np
import pyogrio
import pytest
import rasterio
import shapely
from affine import Affine
from numpy.testing import assert_allclose, assert_array_equal
from pyproj import Transformer
from scipy.ndimage import gaussian_filter

from fieldfare.errors import InputError
from fieldfare.rasters.align import Target
from fieldfare.rasters.derivations import Derivation
from fieldfare.rasters.derive import derive_layer
from fieldfare.rasters.grid import WINDOW_SIDE, Grid
from fieldfare.rasters.stack import Layer, LayerStack

# Four windows meet in this grid.
SIDE = WINDOW_SIDE + 40
GRID = Grid("EPSG:32612", Affine(100, 0, 400_000, 0, -100, 4_400_000), SIDE, SIDE)
HILLS = gaussian_filter(np.random.default_rng(0).normal(0, 3000, (SIDE, SIDE)), 4).astype("float32")


@pytest.fixture
def derive(tmp_path, write_raster):
    def run(kind, grid=GRID, **options):
        layers = [
            Layer(role, write_raster(values, f"{role}.tif"), categorical=role == "layer")
            for role, values in options.items()
            if isinstance(values, np.ndarray)
        ]
        stack = LayerStack(layers) if layers else None
        derivation = Derivation.of(kind, **options | {layer.name: layer.name for layer in layers})
        target = Target(tmp_path / "derived.tif", stack.grid if stack else grid, None)
        derive_layer(derivation, target, stack=stack)
        with rasterio.open(target.path) as dataset:
            return dataset.read(1)

    return run


@pytest.fixture
def features(tmp_path):
    def write(*shapes, crs=GRID.crs):
        """Write shapes that are given in columns and rows, unless in degrees."""
        if crs == GRID.crs:
            shapes = shapely.transform(
                shapes, lambda x, y: GRID.transform @ (x, y), interleaved=False
            )
        path = tmp_path / "features.gpkg"
        path.unlink(missing_ok=True)
        pyogrio.raw.write(path, shapely.to_wkb(shapes), [], [], crs=crs, geometry_type="Unknown")
        return path

    return write


@pytest.mark.skipif(not shutil.which("gdaldem"), reason="gdaldem is not installed")
def test_terrain_agrees_with_gdaldem_across_windows(derive, write_raster, tmp_path):
    def gdaldem(mode, *options):
        source, path = write_raster(HILLS, "hills.tif"), tmp_path / f"{mode}.tif"
        subprocess.run(["gdaldem", mode, source, path, "-q", *options], check=True, timeout=60)
        with rasterio.open(path) as dataset:
            return dataset.read(1)[1:-1, 1:-1]

    def ours(kind):
        return derive(kind, elevation=HILLS)[1:-1, 1:-1]

    slope, aspect = gdaldem("slope"), np.radians(gdaldem("aspect"))
    assert_allclose(ours("slope"), slope, atol=1e-3)
    assert_allclose(ours("ruggedness"), gdaldem("TRI", "-alg", "Riley"), atol=1e-3)
    # gdaldem adds in single precision, which blurs the aspect of nearly level ground.
    sloping = slope > 0.1
    assert_allclose(ours("northness")[sloping], np.cos(aspect)[sloping], atol=1e-3)
    assert_allclose(ours("eastness")[sloping], np.sin(aspect)[sloping], atol=1e-3)


def test_a_plane_keeps_its_slope_up_to_its_edges_and_gaps(derive):
    rows, columns = np.indices((9, 9), float)
    plane = 30 * rows - 40 * columns
    plane[4, 4] = np.nan
    known = np.where(np.isnan(plane), np.nan, 1)
    assert_allclose(derive("slope", elevation=plane), known * np.degrees(np.arctan(0.5)), 1e-6)
    assert_allclose(derive("slope", elevation=plane, scale=2), known * 45, 1e-6)
    assert_allclose(derive("northness", elevation=plane), known * 0.6, 1e-6)
    assert_allclose(derive("eastness", elevation=plane), known * 0.8, 1e-6)
    assert_array_equal(derive("northness", elevation=np.ones((3, 3))), np.zeros((3, 3)))


def test_tpi_is_height_above_the_known_cells_of_a_ring(derive):
    heights = HILLS.copy()
    heights[490:500, 505:520] = np.nan
    tpi = derive("tpi", elevation=heights)
    rows, columns = np.indices(heights.shape)
    for row, column in [(0, 0), (511, 511), (512, 511), (511, 512), (512, 512), (100, 100)]:
        away = np.hypot(rows - row, columns - column)
        mean = np.nanmean(heights[(away >= 15) & (away <= 20)].astype(float))
        assert tpi[row, column] == pytest.approx(heights[row, column] - mean, abs=1e-4)
    assert_array_equal(np.isnan(tpi), np.isnan(heights))


def test_indices_follow_their_formulas_and_a_zero_denominator_gives_no_value(derive):
    nir, red, swir, blue = (np.array([[value, 0]]) for value in (0.5, 0.1, 0.3, 0.05))
    assert_allclose(derive("ndvi", nir=nir, red=red), [[2 / 3, np.nan]], 1e-6)
    assert_allclose(derive("ndwi", nir=nir, swir=swir), [[0.25, np.nan]], 1e-6)
    assert_allclose(
        derive("bsi", nir=nir, red=red, swir=swir, blue=blue), [[-3 / 19, np.nan]], 1e-6
    )
    assert_allclose(derive("ratio", numerator=nir, denominator=red), [[5, np.nan]], 1e-6)
    raw = {"nir": nir * 10_000 + 1000, "red": red * 10_000 + 1000}
    assert_allclose(derive("evi2", **raw, scale=1e-4, offset=-0.1), [[1 / 1.74, 0]], atol=1e-6)
    with pytest.raises(InputError, match="needs reflectance from 0 to 1"):
        derive("evi2", **raw)


def test_distance_is_that_of_geos_and_counts_features_outside(derive, features):
    rng = np.random.default_rng(1)
    shapes = [
        shapely.LineString(np.cumsum(rng.normal(0, 15, (60, 2)), axis=0) + 500),
        shapely.MultiPoint([(-30, 20), (300.2, 100.7)]),
        shapely.box(100, 400, 200, 530) - shapely.box(120, 420, 180, 500),
    ]
    distance = derive("distance", features=features(*shapes))
    rows, columns = rng.integers(0, SIDE, (2, 5000))
    centres = shapely.points(columns + 0.5, rows + 0.5)
    expected = 100 * shapely.distance(centres, shapely.GeometryCollection(shapes))
    assert_allclose(distance[rows, columns], expected, atol=0.01)
    assert distance[20, 0] == pytest.approx(100 * np.hypot(30.5, 0.5))


def test_an_ocean_round_the_far_side_of_the_world_stays_outside(derive, features):
    crs = "+proj=laea +lat_0=40 +lon_0=-112 +datum=WGS84"
    grid = Grid(crs, Affine(1000, 0, -500, 0, -1000, 500), 1, 1)
    ocean = shapely.box(-180, -80, 180, 80) - shapely.box(-120, 39, -100, 50)
    distance = derive("distance", grid, features=features(ocean, crs="EPSG:4326"))
    _, south = Transformer.from_crs(4326, crs, always_xy=True).transform(-112, 39)
    assert distance.item() == pytest.approx(-south, rel=1e-4)


def test_densities_have_their_units_right_up_to_the_border_and_across_windows(derive, features):
    roads = [shapely.LineString([(-50, y + 0.5), (700, y + 0.5)]) for y in range(-50, 700)]
    assert_allclose(derive("density", features=features(*roads)), 10, rtol=1e-5)
    tracks = [shapely.LineString([(x + 0.3, 700), (x + 750.3, -50)]) for x in range(-800, 700)]
    assert_allclose(derive("density", features=features(*tracks)), 10 * 2**0.5, rtol=1e-5)
    half = derive("density", features=features(shapely.box(-50, -50, 511.5, 700)), radius=1000)
    assert_allclose(half[:, [0, 511, 530]], [[1, 0.5, 0]] * SIDE, atol=1e-6)
    wells = derive("density", features=features(shapely.Point(-0.5, 3.5)), radius=100)
    assert (wells[3, 0], np.count_nonzero(wells)) == (pytest.approx(1 / 0.05), 1)


def test_a_mask_leaves_out_lakes_roads_and_classes(derive, features):
    grid = Grid(GRID.crs, GRID.transform, 8, 1)
    path = features(shapely.box(0, -1, 2.2, 2), shapely.LineString([(5.9, -1), (5.9, 2)]))

    def left_out(*arguments, **options):
        return np.flatnonzero(np.isnan(derive(*arguments, **options))).tolist()

    assert left_out("mask", grid, features=path) == [0, 1, 5]
    assert left_out("mask", grid, features=path, radius=70) == [0, 1, 2, 5, 6]
    assert left_out("class_mask", layer=np.array([[11, 41, np.nan, 12]]), classes=[11, 12]) == [
        0,
        3,
    ]
    with pytest.raises(InputError, match="leave out every cell"):
        derive("mask", grid, features=path, radius=1000)
    with pytest.raises(InputError, match="mixes them"):
        derive("density", grid, features=path)
    with pytest.raises(InputError, match="no features in or near"):
        derive("mask", grid, features=features(shapely.Point(10, 50), crs="EPSG:4326"))


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        ("ndvi", {}, "ndvi needs --nir"),
        ("slope", {"radius": 5}, "no use for --radius"),
        ("tpi", {"radius": 20}, "from 100 to 50000 m"),
        ("tpi", {"radius": float("nan")}, "must be a number"),
        ("tpi", {"radius": 300, "inner_radius": 400}, "No cell lies"),
    ],
)
def test_unusable_options_are_named(derive, kind, options, message):
    with pytest.raises(InputError, match=message):
        derive(kind, elevation=np.ones((3, 3)), **options)
