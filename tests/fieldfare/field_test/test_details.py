"""The detailed figures, on a strip of 100 cells whose values rise from 0.01 to 1."""

from datetime import date

import numpy as np
import pytest
import rasterio
from affine import Affine
from sklearn.metrics import roc_auc_score

from fieldfare.field_test.files import check_map

HEADER = "taxon,longitude,latitude,date,status,occurrenceStatus,observer"


def row(cell, day="2021-06-01", status="verified", found="present", who="", taxon="Aus bus"):
    return f"{taxon},{cell / 100 - 0.005},0.005,{day},{status},{found},{who}"


@pytest.fixture
def check(tmp_path):
    place = {"crs": "EPSG:4326", "transform": Affine(0.01, 0, 0, 0, -0.01, 0.01)}
    with rasterio.open(
        tmp_path / "m.tif", "w", "GTiff", 100, 1, 1, dtype="float32", **place
    ) as out:
        out.write(np.arange(1, 101, dtype="float32")[None] / 100, 1)

    def run(rows):
        (tmp_path / "r.csv").write_text("\n".join([HEADER, *rows]))
        files = tmp_path / "m.tif", tmp_path / "r.csv"
        return check_map(*files, threshold=0.61, taxon="Aus bus", until=date(2019, 12, 31))

    return run


def test_each_figure_on_a_case_worked_by_hand(check):
    report = check(
        [
            row(90, day="2018-06-01"),
            *(row(cell, who="A") for cell in (90, 80, 70)),
            row(30, day="2020-06-01", who="B"),
            row(20, status="unverified"),
            row(25, status="rejected"),
            *(row(cell, found="absent") for cell in (10, 40, 50, 55, 75)),
            row(5, day="2018-06-01", found="absent"),
            *(row(cell, taxon="Cus dus") for cell in (15, 95)),
        ]
    )
    details = report["details"]
    assert report["lift"] == pytest.approx(0.75 / 0.4)
    assert details["new_cells"] == {"reports": 3, "hits": 2, "rate": 2 / 3}
    assert details["other_taxa"]["lift"] == 1.5
    field_auc = roc_auc_score([1] * 4 + [0] * 5, [90, 80, 70, 30, 10, 40, 50, 55, 75])
    assert details["searches"] == pytest.approx(
        {"reports": 5, "specificity": 0.8, "tss": 0.55, "auc": field_auc}
    )
    assert [details["unreviewed"][side]["share"] for side in ("hits", "misses")] == [0, 0.5]
    assert details["busiest_observer"] == {"reports": 3, "share": 0.75, "rate_without": 0}
    assert [(year["name"], year["rate"]) for year in details["by_year"]] == [
        ("2020", 0),
        ("2021", 1),
    ]
    for point in details["curve"]:
        lowest = round(float(point["rule"].removeprefix("threshold:")) * 100)
        assert point["suitable_share"] == pytest.approx((101 - lowest) / 100)
        assert point["rate"] == np.mean(np.array([90, 80, 70, 30]) >= lowest)


def test_the_boyce_index_includes_the_highest_value(check):
    assert check([row(100)])["details"]["boyce"] > 0


def test_an_undefined_figure_leaves_the_others(check):
    report = check([row(90, day="2018-06-01"), row(10, found="absent")])
    assert report["details"]["boyce"] is report["details"]["searches"]["auc"] is None
    assert report["details"]["searches"]["specificity"] == 1


def test_reports_up_to_the_cutoff_move_no_held_out_figure(check):
    later = [row(90), row(30), row(10, found="absent")]
    earlier = [row(c, day="2018-06-01", found=f) for c in (5, 95) for f in ("present", "absent")]
    assert check(later)["details"] == check(later + earlier)["details"]


def test_later_reports_meet_the_given_threshold_though_another_would_fit_them(check):
    report = check([*map(row, range(41, 62)), *(row(c, found="absent") for c in range(1, 30))])
    assert (report["hits"], report["details"]["searches"]["auc"]) == (1, 1)


def test_sightings_alone_give_a_rate_and_no_specificity(check):
    report = check([row(90), row(30)])
    assert report["rate"] == 0.5
    assert report["details"]["searches"] == {
        "reports": 0,
        "specificity": None,
        "tss": None,
        "auc": None,
    }
