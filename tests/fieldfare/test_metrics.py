from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score

from fieldfare.errors import InputError
from fieldfare.metrics import (
    auc,
    boyce_index,
    kappa,
    max_tss_cut,
    precision_recall_auc,
    threshold_for_sensitivity,
)

REFERENCE = Path(__file__).parents[1] / "reference"


def test_auc_tss_kappa_and_boyce_match_r():
    presence = pd.read_csv(REFERENCE / "training.csv").presence
    scores = pd.read_csv(REFERENCE / "predictions.csv").maxnet_cloglog
    expected = pd.read_csv(REFERENCE / "scores.csv", index_col="name").value
    cut = max_tss_cut(presence, scores)
    found = [auc(presence, scores), cut.tss, cut.threshold, cut.sensitivity, cut.specificity]
    names = ["auc", "max_tss", "threshold", "sensitivity", "specificity"]
    found += [kappa(presence, scores >= cut.threshold)]
    found += [boyce_index(scores[presence == 1], scores[presence == 0])]
    assert found == pytest.approx(expected[[*names, "kappa", "boyce"]].tolist(), abs=1e-7)


def test_precision_recall_auc_matches_scikit_learn_even_with_ties():
    presence = pd.read_csv(REFERENCE / "training.csv").presence
    scores = pd.read_csv(REFERENCE / "predictions.csv").maxnet_cloglog.round(1)
    expected = average_precision_score(presence, scores)
    assert precision_recall_auc(presence, scores) == pytest.approx(expected)


@pytest.mark.parametrize(("presences", "landscape"), [([], [0, 1]), ([0.5], [0.5, 0.5])])
def test_boyce_is_undefined_without_presences_or_without_variation(presences, landscape):
    assert boyce_index(presences, landscape) is None


def test_a_tie_counts_half():
    assert auc([1, 1, 0, 0], [0.9, 0.5, 0.5, 0.1]) == 0.875


def test_background_at_the_threshold_is_suitable():
    cut = max_tss_cut([1, 1, 0, 0, 0], [0.5, 0.5, 0.5, 0.1, 0.1])
    assert (cut.threshold, cut.sensitivity, cut.specificity) == (0.5, 1, 2 / 3)


def test_of_equally_good_thresholds_the_more_sensitive_wins():
    assert max_tss_cut([0, 1, 0, 1], [1, 2, 3, 4]).threshold == 2


@pytest.mark.parametrize(("share", "kept"), [(0.55, 55), (0.901, 91), (1, 100), (1e-12, 1)])
def test_a_sensitivity_threshold_keeps_just_enough(share, kept):
    scores = np.random.default_rng(0).random(100)
    assert (scores >= threshold_for_sensitivity(scores, share)).sum() == kept


@pytest.mark.parametrize(("presence", "scores"), [([1, 1], [0, 1]), ([1, 0], [np.nan, 1])])
def test_one_class_or_a_missing_score_is_refused(presence, scores):
    with pytest.raises(InputError):
        auc(presence, scores)
