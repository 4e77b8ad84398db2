import numpy as np
import pytest
from sklearn.model_selection import cross_val_score

from fieldfare.errors import InputError
from fieldfare.learners.boosted_trees import BoostedTrees
from fieldfare.learners.forest import BalancedForest
from fieldfare.learners.glm import GLM
from fieldfare.learners.mars import MARS
from fieldfare.learners.maxent import Maxent
from fieldfare.learners.model import load_model, save_model

pytestmark = [
    pytest.mark.parametrize("learner", [BoostedTrees, GLM, MARS, Maxent, BalancedForest]),
    pytest.mark.filterwarnings("error"),
]


def suitability(fitted, rows):
    return fitted.predict_proba(np.asarray(rows, dtype=float))[:, 1]


def test_works_in_scikit_learns_cross_validation(learner, draw_niche):
    scores = cross_val_score(learner(categorical=[2]), *draw_niche(0), cv=3, scoring="roc_auc")
    assert scores.mean() > 0.83


def test_recovers_the_optimum_and_the_unordered_classes(learner, draw_niche):
    fitted = learner(categorical=[2]).fit(*draw_niche(0))
    noise = np.linspace(-1, 1, 20)

    def at(value, code):
        return suitability(fitted, [[value, z, code] for z in noise]).mean()

    assert at(1, 20) > max(at(-1, 20), at(2.6, 20))
    assert min(at(1, 20), at(1, 40)) > max(at(1, 10), at(1, 30), at(1, 50))


def test_all_unseen_classes_get_one_finite_value(learner, draw_niche):
    fitted = learner(categorical=[2]).fit(*draw_niche(0))
    values = suitability(fitted, [[1, 0, code] for code in (-5, 21, 999)])
    assert 0 < values[0] < 1
    assert len(set(values)) == 1


def test_takes_constant_two_valued_and_repeated_columns(learner, draw_niche):
    rows, presence = draw_niche(0)
    two_valued, constant = rows[:, 0] > 0.3, np.full(len(rows), 7)
    awkward = np.column_stack([constant, two_valued, two_valued, constant])
    fitted = learner(categorical=[3]).fit(awkward, presence)
    low, high = suitability(fitted, [[7, 0, 0, 7], [7, 1, 1, 7]])
    assert low < 0.3 < 0.5 < high


def test_takes_only_classes_and_more_than_sixty_four_of_them(learner):
    codes = np.concatenate([np.full(100, 77), np.tile(np.arange(90), 10), np.full(20, 77)])
    fitted = learner(categorical=[0]).fit(codes[:, None], np.arange(codes.size) < 100)
    assert suitability(fitted, np.arange(90)[:, None]).argmax() == 77


def test_with_nothing_that_varies_it_predicts_one_value(learner):
    fitted = learner().fit(np.ones((100, 2)), np.arange(100) < 30)
    values = suitability(fitted, [[0, 0], [1, 1], [5, 5]])
    assert np.ptp(values) == 0
    assert 0.4 < values[0] < 0.7


def test_takes_presences_wholly_apart_from_the_background(learner):
    values = np.concatenate([np.linspace(10, 11, 40), np.linspace(0, 1, 400)])[:, None]
    low, high = suitability(learner().fit(values, np.arange(440) < 40), [[0.5], [10.5]])
    assert low < 0.1 < 0.5 < high


def test_the_order_of_rows_changes_no_bit(learner, draw_niche):
    rows, presence = draw_niche(0)
    order = np.random.default_rng(1).permutation(len(rows))
    first = suitability(learner(categorical=[2]).fit(rows, presence), rows)
    second = suitability(learner(categorical=[2]).fit(rows[order], presence[order]), rows[order])
    np.testing.assert_array_equal(first[order], second)


def test_predictions_are_flat_beyond_the_training_range(learner, draw_niche):
    fitted = learner(categorical=[2]).fit(*draw_niche(0))
    assert np.ptp(suitability(fitted, [[10, 0, 20], [1e30, 0, 20]])) == 0


def test_a_stored_model_predicts_the_same(learner, draw_niche, tmp_path):
    rows, presence = draw_niche(0)
    fitted = learner(categorical=[2]).fit(rows, presence)
    save_model(fitted.model_, tmp_path / "member.npz")
    loaded = load_model(fitted.model_.form, tmp_path / "member.npz")
    layers = np.ascontiguousarray(rows.T, dtype=np.float32)
    np.testing.assert_array_equal(loaded.predict(layers), suitability(fitted, rows))


def test_one_class_or_an_unknown_column_is_refused(learner, draw_niche):
    rows, presence = draw_niche(0)
    with pytest.raises(InputError, match="1 for a presence"):
        learner().fit(rows, np.ones(len(rows)))
    with pytest.raises(InputError, match="from 0 to 2"):
        learner(categorical=[3]).fit(rows, presence)
