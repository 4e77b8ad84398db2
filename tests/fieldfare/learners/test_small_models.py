import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from fieldfare.learners.maxent import Maxent
from fieldfare.learners.model import load_model, save_model
from fieldfare.learners.small_forests import SmallForests
from fieldfare.learners.small_maxents import SmallMaxents

both = pytest.mark.parametrize("learner", [SmallMaxents, SmallForests])


def draw(presences, seed=0):
    """Layer 0 and the class in layer 3 matter. Layer 4 has two values, and layer 5 one."""
    rng = np.random.default_rng(seed)
    rows = rng.normal(size=(presences + 2000, 6))
    rows[:, 3], rows[:, 4], rows[:, 5] = rng.integers(4, size=len(rows)), rows[:, 4] > 0, 7
    rows[:presences, 0] = rng.normal(1.2, 0.4, presences)
    rows[: presences * 3 // 4, 3] = 2
    return rows, np.arange(len(rows)) < presences


@both
@pytest.mark.parametrize("presences", [6, 25])
def test_the_pairs_that_matter_weigh_most(learner, presences):
    fitted = learner(categorical=[3]).fit(*draw(presences))
    assert len(fitted.pairs_) == 15
    assert 0 in max(fitted.pairs_, key=lambda pair: pair.weight).columns
    useful = [pair for pair in fitted.pairs_ if pair.weight]
    total = sum(pair.somers_d for pair in useful)
    assert [p.weight for p in useful] == pytest.approx([p.somers_d / total for p in useful])
    rows, presence = draw(300, seed=1)
    assert roc_auc_score(presence, fitted.predict_proba(rows)[:, 1]) > 0.8


def test_maxent_on_a_table_is_close_to_maxent_on_the_rows():
    rows, presence = draw(25)
    rows = rows[:, [0, 3]]
    small, full = (
        learner.set_params(categorical=[1], features="l").fit(rows, presence).predict_proba(rows)
        for learner in (SmallMaxents(), Maxent(output="balanced"))
    )
    assert np.abs(small - full).mean() < 0.02


@both
def test_a_failed_pair_is_listed_and_the_other_weights_sum_to_one(learner):
    class FailsOnce(learner):
        def _fit_pairs(self, data, *, final):
            tables = super()._fit_pairs(data, final=final)
            tables[0] = np.nan
            return tables

    rows, presence = draw(20)
    fitted = FailsOnce(categorical=[3]).fit(rows, presence)
    assert (fitted.pairs_[0].somers_d, fitted.pairs_[0].weight) == (None, 0)
    assert sum(pair.weight for pair in fitted.pairs_) == pytest.approx(1)
    assert np.isfinite(fitted.predict_proba(rows)).all()


@both
def test_one_layer_is_enough_and_a_stored_model_predicts_the_same(learner, tmp_path):
    rows, presence = draw(20)
    model = learner().fit(rows[:, :1], presence).model_
    save_model(model, tmp_path / "model.npz")
    layers = np.float32([[-2, 1.2, 1e9]])
    scores = load_model("pairs", tmp_path / "model.npz").predict(layers)
    np.testing.assert_array_equal(scores, model.predict(layers))
    assert scores[0] < 0.3 < 0.6 < scores[1]
