import numpy as np

from fieldfare.learners.glm import GLM
from fieldfare.learners.term_model import CLASS, LINEAR, PRODUCT


def test_the_full_quadratic_fit_matches_r(reference):
    fitted = GLM(stepwise=False).fit(reference.rows, reference.presence)
    found = fitted.predict_proba(reference.rows)[:, 1]
    assert np.abs(found - reference.predictions.glm_quadratic_balanced).max() < 1e-5


def test_stepwise_takes_the_true_terms_and_leaves_the_noise(draw_niche):
    terms = GLM(categorical=[2]).fit(*draw_niche(0)).model_.terms
    expected = [(0, LINEAR), (0, PRODUCT), *[(2, CLASS)] * 4]
    assert list(zip(terms["layer"], terms["kind"], strict=True)) == expected


def test_a_high_enough_penalty_leaves_only_the_intercept(draw_niche):
    assert GLM(penalty=1e6).fit(*draw_niche(0)).model_.terms.size == 0
