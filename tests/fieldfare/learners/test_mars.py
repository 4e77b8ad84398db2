import numpy as np
import pytest
from scipy.stats import spearmanr

from fieldfare.learners.mars import MARS


def test_the_unweighted_fit_matches_earth(reference):
    fitted = MARS(balanced=False).fit(reference.rows, reference.presence)
    found = fitted.predict_proba(reference.rows)[:, 1]
    assert spearmanr(found, reference.predictions.earth_binomial).statistic > 0.97
    assert fitted.gcv_ == pytest.approx(reference.scores["earth_gcv"], rel=0.02)


def test_finds_a_planted_knot_and_prunes_the_rest():
    rng = np.random.default_rng(0)
    rows = rng.random((8000, 3))
    presence = rng.random(8000) < 0.05 + 2.2 * np.maximum(rows[:, 1] - 0.6, 0)
    terms = MARS(balanced=False, penalty=8).fit(rows, presence).model_.terms
    assert set(terms["layer"]) == {1}
    assert np.abs(terms["knot"] - 0.6).min() < 0.03
