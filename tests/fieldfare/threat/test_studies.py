from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from fieldfare.cleaning.levels import LEVELS
from fieldfare.errors import InputError
from fieldfare.threat import report, studies, training_set
from fieldfare.threat.labels import latest_labels
from fieldfare.threat.predictors import predictors_from_records


@pytest.fixture(autouse=True)
def quick_methods(monkeypatch):
    monkeypatch.setattr(training_set, "LEARNED", ("stump", "random_forest"))


def forest(rows, metric="tss"):
    return {row["variant"]: row[metric] for row in rows if row["method"] == "random_forest"}


def labelled(flora, threatened):
    categories = np.where(threatened, "VU", "LC")
    rows = pd.DataFrame({"taxon": flora[0].index, "category": categories, "year": None})
    return latest_labels(rows).rows


def test_blocks_take_away_what_a_genus_alone_explains(flora, quick):
    by_genus = (flora[0]["genus"] < "Genusd") ^ (np.arange(200) % 25 == 0)
    data = training_set.training_set(flora[0], labelled(flora, by_genus), quick)
    found = forest(studies.taxonomic_blocks(data, quick, None), "accuracy")
    assert found["random folds"] > 0.9 and found["blocks by genus"] < 0.6
    with pytest.raises(InputError, match="Those that do: genus"):
        studies.taxonomic_blocks(data, quick, "family")


def test_both_remedies_find_more_of_a_rare_class(flora, quick):
    rare = flora[0]["hunting"] + np.random.default_rng(1).normal(0, 0.3, 200) > 1
    data = training_set.training_set(flora[0], labelled(flora, rare), quick)
    found = forest(studies.downsampling(data, quick), "sensitivity")
    assert min(found["downsampled"], found["threshold moved"]) > found["neither"] + 0.2


def test_the_learning_curve_rises(flora, quick):
    rows = studies.learning_curve(training_set.training_set(*flora[:2], quick), quick)
    found = forest(rows)
    assert list(found) == [16, 33, 50, 66, 83, 100]
    assert found[100] > found[16] + 0.05
    assert report.study_section("learning_curve", rows).blocks[0].pictures[0].draw()


def test_groups_with_opposite_causes_do_better_apart(flora, quick):
    predictors = flora[0].assign(group=np.where(np.arange(200) % 2, "birds", "plants"))
    opposed = (predictors["eoo_km2"] < 10_000) ^ (predictors["group"] == "birds")
    data = training_set.training_set(predictors, labelled(flora, opposed), quick)
    rows = studies.pooled_or_apart(data, quick, "group")
    stump = {row["variant"]: row["tss"] for row in rows if row["method"] == "stump"}
    assert stump["birds, apart"] > 0.9 > 0.5 > stump["birds, pooled"]


def test_cleaning_mends_the_rule_and_costs_coverage(quick):
    """Rare taxa each have a false record at (0, 0), and three taxa have no voucher."""
    rows = []
    for taxon in range(20):
        reach = 0.5 if taxon < 10 else 6
        corners = [(25, -12), (25 + reach, -12), (25, -12 - reach), (25 + reach, -12 - reach)]
        rows += [(taxon, x, y, taxon < 17) for x, y in corners + [(0, 0)] * (taxon < 10)]
    records = pd.DataFrame(rows, columns=["taxon", "longitude", "latitude", "voucher"])
    assessed = pd.DataFrame({"taxon": range(20), "category": ["EN"] * 10 + ["LC"] * 10, "year": 1})
    found = studies.cleaning_levels(
        records,
        lambda some: predictors_from_records(some["taxon"], some["longitude"], some["latitude"]),
        latest_labels(assessed).rows,
        replace(quick, method="stump"),
    )
    rule = {row["variant"]: row for row in found if row["method"] == "eoo_threshold"}
    assert tuple(rule) == LEVELS
    assert (rule["1A"]["sensitivity"], rule["1B"]["sensitivity"]) == (0, 1)
    assert (rule["1A"]["coverage"], rule["2A"]["coverage"]) == (1, 0.85)
    assert report.study_section("cleaning", found).blocks[0].pictures[1].draw()
