import numpy as np
import pytest

from fieldfare.errors import CannotModelError
from fieldfare.learners.boosted_trees import BoostedTrees
from fieldfare.learners.glm import GLM
from fieldfare.suitability.recipe import MemberRecipe
from fieldfare.suitability.settings import Settings
from fieldfare.suitability.training import train_ensemble

MEMORISING = {"trees": 30, "max_depth": 12, "learning_rate": 0.5, "min_leaf_weight": 0.01}
STUMPS = {"trees": 10, "max_depth": 1}
QUICK = Settings(folds=4, spatial_folds=2)


class Failing(GLM):
    def _fit(self, sample):
        raise CannotModelError("It did not converge.")


SOUND = MemberRecipe("sound", "Sound", GLM, ({},))
MENDABLE = MemberRecipe("mendable", "Mendable", BoostedTrees, (MEMORISING, STUMPS))
HOPELESS = MemberRecipe("hopeless", "Hopeless", BoostedTrees, (MEMORISING, MEMORISING))
FAILING = MemberRecipe("failing", "Failing", Failing, ({},))
BLIND = MemberRecipe("blind", "Blind", GLM, ({"penalty": 1e9},))


@pytest.fixture(scope="module")
def rows(make_rows):
    values, presence = np.random.default_rng(0).normal(size=(3, 1000)), np.arange(1000) < 150
    values[0, presence] += 1.2
    return make_rows(dict(zip("abc", values, strict=True)), presence)


def test_members_are_simplified_and_then_dropped(rows):
    training = train_ensemble(rows, QUICK, recipes=[SOUND, MENDABLE, HOPELESS, FAILING, BLIND])
    notes = {member["name"]: member["note"] for member in training.summary["members"]}
    assert [member.name for member in training.ensemble.members] == ["sound", "mendable"]
    assert notes["sound"] == ""
    assert notes["mendable"].startswith("Simplified")
    assert "overfits" in notes["hopeless"]
    assert "did not converge" in notes["failing"]
    assert "no signal" in notes["blind"]


def test_the_best_member_stays_though_it_overfits(rows):
    (member,) = train_ensemble(rows, QUICK, recipes=[HOPELESS]).summary["members"]
    assert member["kept"]
    assert member["train_auc"] - member["cv_auc"] > 0.075
    assert "best member" in member["note"]


def test_when_nothing_fits_each_reason_is_given(rows):
    with pytest.raises(CannotModelError, match=r"Failing: .*converge.*Blind: .*no signal"):
        train_ensemble(rows, QUICK, recipes=[FAILING, BLIND])


def test_constant_layers_cannot_be_modelled(make_rows):
    with pytest.raises(CannotModelError, match="No layer varies"):
        train_ensemble(make_rows({"flat": np.ones(200)}, np.arange(200) < 50), QUICK)


def test_more_votes_than_members_means_all_of_them(rows):
    training = train_ensemble(rows, Settings(rule="votes:3"), recipes=[SOUND])
    assert training.ensemble.cutoff.threshold == 1
    assert "3 votes" in training.summary["notes"][0]


def test_noise_scores_as_chance_and_is_called_weak(make_rows):
    values = np.random.default_rng(0).normal(size=(3, 1000))
    rows = make_rows(dict(zip("abc", values, strict=True)), np.arange(1000) < 200)
    summary = train_ensemble(rows, QUICK).summary
    assert summary["ensemble"]["cv_auc"] == pytest.approx(0.5, abs=0.07)
    assert "barely" in summary["notes"][0]
