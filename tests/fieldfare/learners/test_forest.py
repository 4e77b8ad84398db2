import numpy as np
import pytest

from fieldfare.learners.forest import BalancedForest
from fieldfare.metrics import auc


def test_out_of_bag_auc_is_that_of_new_data(draw_niche):
    rows, presence = draw_niche(0, 1000, 3000)
    fitted = BalancedForest(categorical=[2]).fit(rows, presence)
    new_rows, new_presence = draw_niche(1, 1000, 3000)
    on_new_data = auc(new_presence, fitted.predict_proba(new_rows)[:, 1])
    assert auc(presence, fitted.out_of_bag_) == pytest.approx(on_new_data, abs=0.025)
    assert auc(presence, fitted.predict_proba(rows)[:, 1]) > on_new_data + 0.04


def test_a_presence_that_is_also_background_does_not_bias_the_out_of_bag_auc():
    noise = np.random.default_rng(0).normal(size=(1500, 3))
    rows, presence = np.vstack([noise[:500], noise]), np.arange(2000) < 500
    fitted = BalancedForest().fit(rows, presence)
    assert auc(presence, fitted.out_of_bag_) == pytest.approx(0.5, abs=0.04)


def test_rare_presences_weigh_as_much_as_the_background():
    noise = np.random.default_rng(0).normal(size=(5000, 3))
    fitted = BalancedForest().fit(noise, np.arange(5000) < 100)
    assert 0.35 < fitted.out_of_bag_.mean() < 0.6  # an unbalanced forest would give 0.02
