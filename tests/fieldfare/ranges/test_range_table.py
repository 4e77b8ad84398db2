import numpy as np
import pandas as pd
import pytest
import shapely
from pyproj import Geod
from scipy.sparse.csgraph import connected_components
from scipy.spatial import ConvexHull

from fieldfare.errors import InputError
from fieldfare.ranges.criterion_b import criterion_b
from fieldfare.ranges.shape import cell_polygons, range_shape
from fieldfare.ranges.table import range_table

WGS84 = Geod(ellps="WGS84")
CENTRES = [(10, 0), (-70, 45), (180, -17), (179.9, 65), (30, 89.9), (0, 90), (-100, -90), (5, -80)]


def measure(x, y):
    return range_table(["a"] * len(x), x, y).loc["a"]


def scatter(centre, km, count, seed=0):
    rng = np.random.default_rng(seed)
    metres = 1000 * km * np.sqrt(rng.random(count))
    starts = np.tile(np.array(centre, float), (count, 1)).T
    return WGS84.fwd(*starts, rng.uniform(0, 360, count), metres)[:2]


def geodesic_km2(geometry):
    dense = shapely.segmentize(geometry, 0.05)
    return sum(abs(WGS84.geometry_area_perimeter(p)[0]) for p in shapely.get_parts(dense)) / 1e6


def distances_km(x, y):
    first, second = np.indices((len(x), len(x)))
    return WGS84.inv(x[first], y[first], x[second], y[second])[2] / 1000


def test_it_matches_conr(real_data):
    records = pd.read_csv(real_data / "conr/dataset_ex.csv")
    conr = pd.read_csv(real_data / "conr/expected.csv", index_col="taxon")
    ours = range_table(records["tax"], records["ddlon"], records["ddlat"])
    assert ours["eoo_km2"][:4].tolist() == pytest.approx(conr["eoo_km2"][:4].tolist(), rel=0.002)
    assert ours["aoo_km2"].tolist() == pytest.approx(conr["aoo_km2"].tolist(), abs=4)
    assert ours["places"].tolist() == conr["unique_occurrences"].tolist()
    assert ours["category"].tolist() == conr["category_criterion_b"].tolist()
    for column in ("locations", "subpopulations"):
        assert ours[column].tolist() == conr[column].tolist()


@pytest.mark.parametrize("centre", CENTRES)
@pytest.mark.parametrize("km", [30, 3000])
def test_the_hull_has_the_geodesic_area_of_its_corners_and_holds_every_point(centre, km):
    x, y = scatter(centre, km, 60)
    found, shape = measure(x, y), range_shape(x, y)
    corners = np.concatenate(shape.corners)
    bearings, _, metres = WGS84.inv(*np.tile(np.array(centre, float), (60, 1)).T, x, y)
    radii, bearings = np.tan(metres / 6371e3), np.radians(bearings)
    plane = np.column_stack([radii * np.sin(bearings), radii * np.cos(bearings)])
    expected = ConvexHull(plane).vertices
    assert set(corners) == set(expected)
    area = abs(WGS84.polygon_area_perimeter(x[expected], y[expected])[0]) / 1e6
    assert found.eoo_km2 == pytest.approx(area, rel=1e-3)
    assert shape.hull.is_valid
    assert geodesic_km2(shape.hull) == pytest.approx(area, rel=2e-3)
    assert shapely.dwithin(shape.hull, shapely.points(x, y), 1e-6).all()
    assert found.greatest_distance_km == pytest.approx(distances_km(x, y).max(), rel=2e-3)
    off_centre = WGS84.inv(*centre, found.centroid_longitude, found.centroid_latitude)[2]
    assert off_centre < 200 * km


@pytest.mark.parametrize("centre", CENTRES)
def test_cells_have_four_square_kilometres_and_hold_every_point(centre):
    x, y = scatter(centre, 25, 300)
    boxes = cell_polygons(range_shape(x, y).cells)
    assert sum(map(geodesic_km2, boxes)) == pytest.approx(measure(x, y).aoo_km2, rel=0.01)
    assert shapely.dwithin(shapely.MultiPolygon(boxes), shapely.points(x, y), 1e-6).all()


@pytest.mark.parametrize("centre", CENTRES)
def test_points_a_few_metres_apart_share_a_cell(centre):
    found = measure(*scatter(centre, 0.02, 20))
    assert (found.aoo_km2, found.locations, found.category) == (4, 1, "CR")


@pytest.mark.parametrize("centre", CENTRES)
def test_subpopulations_are_those_of_all_pairs(centre):
    x, y = scatter(centre, 100, 300)
    apart = distances_km(x, y)
    most, fewest = (connected_components(apart <= km)[0] for km in (9.988, 10.012))
    assert 5 < fewest <= measure(x, y).subpopulations <= most


@pytest.mark.parametrize(("gap_km", "expected"), [(10.05, 2), (9.95, 1)])
def test_two_crowded_patches_link_only_within_ten_kilometres(gap_km, expected):
    other = WGS84.fwd(8, 50, 40, (gap_km + 2) * 1000)[:2]
    x, y = np.hstack([scatter((8, 50), 1, 20_000), scatter(other, 1, 20_000, seed=1)])
    assert measure(x, y).subpopulations == expected


@pytest.mark.parametrize(
    ("x", "y", "aoo", "corners"),
    [
        ([5], [5], 4, {0}),
        ([5, 5, 5], [5, 5, 5], 4, {0, 1, 2}),
        ([5, 6], [5, 7], 8, {0, 1}),
        ([180, -180], [3, 3], 4, {0, 1}),
        ([0, 77], [90, 90], 4, {0, 1}),
        ([0, 180], [0, 0], 8, {0, 1}),
        ([7, 7, 7, 7], [1, 30, 2, 11], 16, {0, 1}),
        ([178, -177, 179], [0, 0, 0], 12, {0, 1}),
    ],
)
def test_points_that_span_no_area_have_an_eoo_equal_to_their_aoo(x, y, aoo, corners):
    found, shape = measure(x, y), range_shape(x, y)
    assert (found.eoo_km2, found.aoo_km2) == (aoo, aoo)
    assert shape.hull.is_empty
    assert set(np.concatenate(shape.corners)) == corners


def test_the_order_of_rows_and_other_taxa_change_nothing():
    x, y = scatter((180, 60), 400, 200)
    line = np.linspace(0, 3, 50)
    rows = pd.DataFrame({"taxa": ["b"] * 200 + ["a"] * 50})
    rows["longitude"], rows["latitude"] = np.append(x, line), np.append(y, line)
    first = range_table(**rows)
    shuffled = rows.sample(frac=1, random_state=1).astype({"taxa": "category"})
    pd.testing.assert_frame_equal(range_table(**shuffled), first, check_exact=True)
    pd.testing.assert_frame_equal(range_table(**rows[200:]), first[:1], check_exact=True)


def test_many_taxa_are_shared_between_tasks_without_loss():
    rng = np.random.default_rng(0)
    taxa = rng.choice(4, 250_000, p=[0.05, 0.9, 0.04, 0.01])
    x, y = rng.normal(size=(2, len(taxa)))
    table = range_table(pd.Categorical(taxa, categories=[9, 3, 2, 7, 1, 0]), x, y)
    alone = pd.concat(range_table(taxa[taxa == n], x[taxa == n], y[taxa == n]) for n in range(4))
    pd.testing.assert_frame_equal(table, alone, check_exact=True)


def test_a_new_record_never_shrinks_a_range():
    x, y = scatter((20, -30), 15, 80)
    taxa, records = np.tril_indices(80)
    growing = range_table(taxa, x[records], y[records])
    assert (growing[["eoo_km2", "aoo_km2", "locations"]].diff()[1:] > -1e-6).all(axis=None)


def test_spans_across_the_antimeridian():
    found = measure([179, -178, 179.5], [-16, -17, -19])
    assert (found.longitude_span, found.latitude_span) == pytest.approx((3, 3))
    assert measure([-180, -100, -20, 5, 170], [0, 1, 2, 3, 4]).longitude_span == pytest.approx(195)


def test_a_far_record_is_held_though_it_is_out_of_sight_of_the_mean():
    x, y = np.append(scatter((0, 0), 1, 50), [[170, 85, 85], [0, 30, -30]], axis=1)
    area = abs(WGS84.polygon_area_perimeter([0, 85, 170, 85], [0, 30, 0, -30])[0]) / 1e6
    assert measure(x, y).eoo_km2 == pytest.approx(area, rel=0.01)


def test_a_hull_with_a_corner_on_the_pole():
    x, y = [0, 40, 0], [80, 80, 90]
    area = abs(WGS84.polygon_area_perimeter(x, y)[0]) / 1e6
    assert geodesic_km2(range_shape(x, y).hull) == pytest.approx(area, rel=1e-3)


def test_a_range_that_no_hemisphere_holds_is_the_whole_globe():
    x, y = scatter((0, 0), 19_000, 500)
    found = measure(x, y)
    assert found.beyond_hemisphere
    assert found.eoo_km2 == pytest.approx(510_065_622)
    assert range_shape(x, y).hull.bounds == (-180, -90, 180, 90)
    assert measure([0, 120, -120], [0, 0, 0]).eoo_km2 == 12


@pytest.mark.parametrize(
    ("eoo", "aoo", "locations", "expected"),
    [
        (99, 8, 1, ("CR", "B1a+B2a")),
        (100, 8, 1, ("CR", "B2a")),
        (99, 8, 2, ("EN", "B1a+B2a")),
        (4999, 500, 5, ("EN", "B1a")),
        (5000, 500, 5, ("VU", "B1a+B2a")),
        (20_000, 1996, 10, ("VU", "B2a")),
        (20_000, 2000, 10, ("LC or NT", "")),
        (50, 44, 11, ("LC or NT", "")),
    ],
)
def test_criterion_b_at_its_thresholds(eoo, aoo, locations, expected):
    assert criterion_b(eoo, aoo, locations) == expected


@pytest.mark.parametrize(
    ("taxa", "x", "y"),
    [(["a"], [np.nan], [0]), (["a"], [0], [91]), ([None], [0], [0]), (["a"], [0, 1], [0, 1])],
)
def test_bad_input_is_refused(taxa, x, y):
    with pytest.raises(InputError):
        range_table(taxa, x, y)


def test_no_records_give_an_empty_table():
    assert range_table([], [], []).columns.equals(range_table([1], [0], [0]).columns)
