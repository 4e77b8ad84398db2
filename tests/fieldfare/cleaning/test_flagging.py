import json

import numpy as np
import pandas as pd
import pytest
import shapely
from pyproj import Geod

from fieldfare.cleaning.flagging import flag_records, kept
from fieldfare.cleaning.levels import LEVELS, Flag, parse_level
from fieldfare.cleaning.references import References, read_institutions, read_native_ranges
from fieldfare.errors import InputError
from fieldfare.records.reader import read_records


def frame(points, taxon="Poa alpina", **more):
    table = pd.DataFrame(points, columns=["longitude", "latitude"], dtype=float)
    return table.assign(**{"taxon": taxon, "voucher": True} | more)


def flags(rows, *references):
    return [Flag(int(bits)) for bits in flag_records(rows, *references)]


def cluster(centre, count, seed=0):
    return np.random.default_rng(seed).normal(centre, 0.3, (count, 2)).tolist()


@pytest.mark.parametrize(
    ("place", "expected"),
    [
        ((-111.9, 40.7), Flag(0)),
        ((np.nan, 40), Flag.INVALID),
        ((10, 91), Flag.INVALID),
        ((0, 0), Flag.ZERO | Flag.EQUAL | Flag.SEA),
        ((0.2, -0.3), Flag.ZERO | Flag.SEA),
        ((0, 52.5), Flag.ZERO),
        ((25.5, -25.5), Flag.EQUAL),
        ((-30, 45), Flag.SEA),
        ((3, 56), Flag.SEA),
        ((2.2945, 48.8584), Flag.CAPITAL),  # the Eiffel Tower
        ((-77.0365, 38.8977), Flag.CAPITAL),  # the White House
        ((12.58, 55.67), Flag.CAPITAL | Flag.INSTITUTION),
        ((-5.7172, 50.0657), Flag(0)),  # Land's End
        ((-1.63, 59.535), Flag(0)),  # Fair Isle
        ((-179.97, -16.8), Flag(0)),  # Taveuni, across the antimeridian
        ((-175, 67), Flag(0)),  # Chukotka
        ((100, -80), Flag(0)),
    ],
)
def test_a_place_is_judged_on_its_own(place, expected):
    assert flags(frame([place])) == [expected]


def test_the_centre_of_a_country_is_flagged():
    # Lesotho's centroid in Natural Earth, and a point 5 km from it.
    assert flags(frame([(28.227, -29.58), (28.28, -29.58)])) == [Flag.CENTROID, Flag(0)]


def test_filters_are_alternatives_and_steps_accumulate():
    here = (-111.9, 40.7)
    points = [here, here, here, (0, 52.5), (-30, 45), (20, 10), (np.nan, 1)]
    rows = frame(points, voucher=[False] + [True] * 6, id=range(7))
    ranges = {"poa alpina": shapely.box(-120, 30, 5, 60)}
    found = flag_records(rows, References(native_ranges=ranges))
    left = {level: np.flatnonzero(kept(found, level)).tolist() for level in LEVELS}
    assert [left[f"1{step}"][3:] for step in "ABCD"] == [[3, 4, 5], [4, 5], [5], []]
    assert [left[f"{number}D"] for number in "1234"] == [[0, 1, 2], [1, 2], [0], [1]]
    assert parse_level(" 4d") == "4D"
    with pytest.raises(InputError, match="'5A' is not a cleaning level"):
        parse_level("5A")


def test_only_an_older_verified_record_of_the_same_kind_makes_a_duplicate():
    rows = frame(
        [(-111.9, 40.7)] * 6,
        last_day=pd.to_datetime([None, "2005", "2004", "2003", "2002", "2001"]),
        verified=[True, False, True, False, True, True],
        finding=["found"] * 4 + ["not_found", "found"],
        wild=[True] * 5 + [False],
    )
    assert [Flag.DUPLICATE in found for found in flags(rows)] == [True, True] + [False] * 4


def test_a_zero_count_marked_present_and_a_reissued_record_are_flagged(tmp_path):
    (path := tmp_path / "records.csv").write_text(
        "occurrenceID,species,lon,lat,date,count,occurrenceStatus\n"
        "https://example.org/1,Poa alpina,-111.9,40.7,2020-05-01,0,present\n"
        "https://example.org/2,Poa alpina,-111.8,40.7,2020-05-01,0,absent\n"
        "https://example.org/3,Poa alpina,-111.7,40.7,2020-05-01,10,present\n"
        "https://example.org/4,Poa alpina,-111.7,40.7,2020-05-01,10,present\n"
        "https://example.org/5,Poa alpina,-111.7,40.7,2020-05-02,10,present\n"
    )
    found = flag_records(read_records(path).rows, only=Flag.ZERO_COUNT | Flag.REISSUED)
    assert found.tolist() == [Flag.ZERO_COUNT, 0, 0, Flag.REISSUED, 0]


def test_swapped_and_flipped_coordinates_are_flagged_and_never_rewritten():
    rows = frame([*cluster((72, 49), 30), (49, 72), (-72, 49), (72, -49), (20, 10)])
    before = rows.copy()
    found = [each & (Flag.SWAPPED | Flag.SIGN_FLIPPED | Flag.OUTLIER) for each in flags(rows)]
    assert not any(found[:30])
    slips = [Flag.SWAPPED, Flag.SIGN_FLIPPED, Flag.SIGN_FLIPPED, Flag(0)]
    assert found[30:] == [slip | Flag.OUTLIER for slip in slips]
    pd.testing.assert_frame_equal(rows, before)


def test_a_species_gets_the_same_flags_alone_mixed_or_shuffled():
    grass = frame([*cluster((20, 50), 300), (100, 30), (50, 20)])
    sedge = frame([*cluster((100, 30), 40, 1), (20, 50)], "Carex nigra")
    alone = np.concatenate([flag_records(grass), flag_records(sedge)])
    mixed = pd.concat([grass, sedge], ignore_index=True).sample(frac=1, random_state=0)
    assert (flag_records(mixed) == alone[mixed.index]).all()
    assert np.flatnonzero(alone & Flag.OUTLIER).tolist() == [300, 301, 342]


def test_outliers_agree_with_all_pairs_of_geodesics_except_near_the_limit():
    x, y = (np.random.default_rng(2).standard_t(2, (600, 2)).clip(-40, 40) + 30).T
    grids = np.broadcast_arrays(x[:, None], y[:, None], x, y)
    mean = Geod(ellps="WGS84").inv(*grids)[2].sum(axis=1)
    low, high = np.quantile(mean, [0.25, 0.75])
    limit = high + 5 * (high - low)
    found = flag_records(frame(np.column_stack([x, y])), only=Flag.OUTLIER) != 0
    assert found.sum() > 10
    assert found[mean > 1.1 * limit].all() and not found[mean < 0.9 * limit].any()


def test_no_records_get_no_flags():
    assert flags(frame([])) == []


def test_institutions_and_ranges_come_from_files(tmp_path):
    (gardens := tmp_path / "gardens.csv").write_text("Name;Lat;Lon\nKew;51,4787;-0,2956\nLost;;\n")
    shape = shapely.geometry.mapping(shapely.box(-5, 50, 2, 55))
    feature = {"type": "Feature", "geometry": shape, "properties": {"binomial": "Poa alpina L."}}
    (ranges := tmp_path / "ranges.geojson").write_text(json.dumps(feature))
    references = References(read_institutions(gardens), read_native_ranges(ranges))
    taxa = ["Poa alpina"] * 2 + ["Poa alpina var. vivipara", "Carex nigra"]
    rows = frame([(-0.2956, 51.479), (-0.2956, 51.481), (20, 50), (20, 50)], taxa)
    assert flags(rows, references) == [Flag.INSTITUTION, Flag(0), Flag.OUTSIDE_RANGE, Flag(0)]
    ranges.write_text(json.dumps(feature | {"properties": {"code": 1}}))
    with pytest.raises(InputError, match="no column that names the taxon"):
        read_native_ranges(ranges)
