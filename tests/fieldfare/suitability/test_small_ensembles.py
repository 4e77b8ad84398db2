import numpy as np
import pytest

from benchmarks.noise import noise_aucs, noise_rows
from fieldfare.errors import CannotModelError
from fieldfare.suitability.settings import Settings
from fieldfare.suitability.training import train_ensemble

QUICK = Settings(folds=3, spatial_folds=2)


@pytest.mark.parametrize(
    ("presences", "method"), [(5, "small_models"), (29, "small_models"), (30, "full")]
)
def test_the_number_of_cells_chooses_the_method(presences, method):
    rows = noise_rows(presences, seed=0)
    rows.values[rows.cells < presences, 0] += 2
    summary = train_ensemble(rows, QUICK).summary
    assert summary["method"] == method
    assert summary["ensemble"]["cv_auc"] > 0.7
    assert sum(member["weight"] for member in summary["members"]) == pytest.approx(1)


@pytest.mark.parametrize(("presences", "species"), [(5, 30), (10, 20), (100, 4)])
def test_pure_noise_scores_as_chance(presences, species):
    aucs = noise_aucs(presences, species, QUICK, layers=8)
    assert len(aucs) > 0.8 * species
    assert aucs.mean() == pytest.approx(0.5, abs=0.05)


def test_when_no_pair_beats_chance_each_members_best_score_is_given(make_rows):
    # The presences lie where half of the background does, so a held-out one outranks nothing.
    rows = make_rows({"depth": np.arange(206) % 2}, np.arange(206) < 6)
    with pytest.raises(CannotModelError, match=r"Maxent .*D above 0.*Forests .*D above 0"):
        train_ensemble(rows, QUICK)
