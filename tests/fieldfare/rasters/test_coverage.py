import numpy as np
import pytest
import rasterio
import shapely
from affine import Affine
from pyproj import Geod, Transformer

from fieldfare.rasters.coverage import at_or_above, coverage

EARTH_KM2 = 510_065_622


def measure(path, threshold):
    with rasterio.open(path) as dataset:
        return coverage(dataset, threshold=threshold)


def geodesic_km2(crs, transform, width, height):
    outline = shapely.box(0, 0, width, height).segmentize(1)
    x, y = transform @ tuple(shapely.get_coordinates(outline).T)
    degrees = Transformer.from_crs(crs, 4326, always_xy=True).transform(x, y)
    return abs(Geod(ellps="WGS84").polygon_area_perimeter(*degrees)[0]) / 1e6


@pytest.mark.parametrize(
    ("crs", "transform"),
    [
        (4326, Affine(0.1, 0, 178, 0, -0.1, 70)),
        (3857, Affine(10_000, 0, 0, 0, -10_000, 11e6)),
        (2263, Affine(100, 0, 1e6, 0, -100, 2e5)),
        (3413, Affine(2000, 0, -40_000, 0, -2000, 200_000)),
    ],
    ids=["degrees", "mercator", "feet", "pole"],
)
def test_areas_are_those_on_the_ground(write_raster, crs, transform):
    values = np.repeat(np.float32([0.9, 0.1, np.nan]), [200, 350, 50])[:, None] * np.ones(40)
    result = measure(write_raster(values, crs=crs, transform=transform), 0.5)
    suitable, mapped = (geodesic_km2(crs, transform, 40, rows) for rows in (200, 550))
    assert result.mapped_km2 == pytest.approx(mapped, rel=1e-4)
    assert result.suitable_share == pytest.approx(suitable / mapped, rel=1e-4)


def test_a_world_map_covers_the_earth_even_with_corners_off_the_globe(write_raster):
    transform = Affine(200_000, 0, -18.2e6, 0, -200_000, 9.2e6)
    path = write_raster(np.ones((92, 182)), crs="ESRI:54009", transform=transform)
    assert measure(path, 1).mapped_km2 == pytest.approx(EARTH_KM2, rel=0.005)


def test_a_cell_that_shows_the_threshold_is_suitable(write_raster):
    assert measure(write_raster(np.float32([[0.7, 0.69999]])), 0.7).suitable_share == pytest.approx(
        0.5
    )
    percent = write_raster(np.uint8([[70, 69]]), scales=[float(np.float32(0.01))])
    assert measure(percent, 0.7).suitable_share == pytest.approx(0.5)
    values = [float(np.float32(0.7)), np.nan]
    assert at_or_above(values, 0.7, "float32").tolist() == [True, False]
    assert at_or_above(values, 0.7, "float64").tolist() == [False, False]


def test_an_empty_map_has_no_suitable_share(write_raster):
    assert measure(write_raster([[np.nan]]), 0.5).suitable_share == 0
