from datetime import date

import numpy as np
import pandas as pd
import pytest

from fieldfare.field_test.eligibility import may_train, outcomes

CUTOFF = date(2016, 12, 31)
SOUND = {
    "verified": True,
    "finding": "found",
    "wild": True,
    "first_day": "2017-01-01",
    "last_day": "2017-01-01",
    "accuracy_m": np.nan,
    "obscured": False,
    "longitude": -111.0,
    "latitude": 40.36496,
    "guided": False,
    "trained": False,
    "on_map": True,
    "suitable": True,
}
FAULTS_IN_ORDER = [
    ("unverified", {"verified": False}),
    ("not_found", {"finding": "not_found"}),
    ("not_wild", {"wild": False}),
    ("before_cutoff", {"first_day": "2016-12-31"}),
    ("imprecise", {"accuracy_m": 30.5}),
    ("guided", {"guided": True}),
    ("off_map", {"on_map": False}),
    ("miss", {"suitable": False}),
]


def frame(*changes):
    reports = pd.DataFrame([SOUND | change for change in changes])
    return reports.astype({"first_day": "datetime64[s]", "last_day": "datetime64[s]"})


def judged(*changes, cutoff=CUTOFF):
    return outcomes(frame(*changes), cutoff=cutoff, max_error_m=30).tolist()


@pytest.mark.parametrize("first", range(len(FAULTS_IN_ORDER)))
def test_the_first_reason_that_applies_is_given(first):
    faults = {key: value for _, fault in FAULTS_IN_ORDER[first:] for key, value in fault.items()}
    assert judged(faults) == [FAULTS_IN_ORDER[first][0]]


@pytest.mark.parametrize(
    ("change", "outcome"),
    [
        ({"finding": "eradicated"}, "hit"),
        ({"accuracy_m": 30}, "hit"),
        ({"obscured": True}, "imprecise"),
        ({"trained": True}, "before_cutoff"),
        ({"first_day": None, "last_day": None}, "before_cutoff"),
    ],
)
def test_edges(change, outcome):
    assert judged(change) == [outcome]


def test_without_a_cutoff_an_undated_report_counts():
    assert judged({"first_day": None, "last_day": None}, cutoff=None) == ["hit"]


def test_only_a_counted_report_makes_others_duplicates():
    noisy = {"latitude": 40.364959999999996}
    next_day = {"first_day": "2017-01-02", "last_day": "2017-01-02"}
    assert judged({"verified": False}, {}, noisy, next_day) == [
        "unverified",
        "hit",
        "duplicate",
        "hit",
    ]
    assert judged({"on_map": False}, {"on_map": False}) == ["off_map", "off_map"]
    assert judged({"guided": True}, {}) == ["duplicate", "hit"]


def test_training_takes_only_reports_certainly_made_by_the_cutoff():
    early = {"first_day": "2016-01-01", "last_day": "2016-12-31"}
    undated = {"first_day": None, "last_day": None}
    straddling = {"first_day": "2016-12-01"}
    reports = frame(early, early | {"guided": True}, early | {"wild": False}, straddling, undated)
    assert may_train(reports, until=CUTOFF, max_error_m=30).tolist() == [1, 1, 0, 0, 0]
    assert may_train(reports, until=None, max_error_m=30).tolist() == [1, 1, 0, 1, 1]
