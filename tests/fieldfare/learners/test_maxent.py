import numpy as np
import pytest

from fieldfare.errors import InputError
from fieldfare.learners.maxent import Maxent
from fieldfare.learners.maxent_features import default_feature_classes


@pytest.mark.parametrize(
    ("presences", "column"), [(120, "maxnet_cloglog"), (12, "maxnet_cloglog_first_12")]
)
def test_cloglog_matches_maxnet(reference, presences, column):
    used = np.r_[:presences, 120 : len(reference.rows)]
    fitted = Maxent().fit(reference.rows[used], reference.presence[used])
    errors = np.abs(fitted.predict_proba(reference.rows)[:, 1] - reference.predictions[column])
    assert errors.mean() < 0.005
    assert errors.max() < 0.03


def test_entropy_matches_maxnet(reference):
    fitted = Maxent().fit(reference.rows, reference.presence)
    assert fitted.entropy_ == pytest.approx(reference.scores["maxnet_entropy"], abs=0.005)


def test_balanced_odds_average_one_over_the_background(draw_niche):
    rows, presence = draw_niche(0)
    distinct = np.unique(rows, axis=0)
    chance = Maxent(output="balanced").fit(rows, presence).predict_proba(distinct)[:, 1]
    assert np.mean(chance / (1 - chance)) == pytest.approx(1, abs=1e-4)


def test_features_grow_with_the_sample():
    found = [default_feature_classes(count) for count in (9, 10, 14, 15, 79, 80)]
    assert found == ["l", "lq", "lq", "lqh", "lqh", "lqhp"]


@pytest.mark.parametrize("bad", [{"output": "raw"}, {"features": "lt"}, {"multiplier": 0}])
def test_unknown_settings_are_refused(draw_niche, bad):
    with pytest.raises(InputError):
        Maxent(**bad).fit(*draw_niche(0))
