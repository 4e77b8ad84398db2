from dataclasses import replace

import numpy as np
import pytest

from fieldfare.errors import CannotModelError, InputError
from fieldfare.learners.boosted_trees import BoostedTrees
from fieldfare.learners.glm import GLM
from fieldfare.learners.term_model import LINEAR, TermModel, make_terms
from fieldfare.metrics import auc
from fieldfare.suitability.cross_validation import HeldOut
from fieldfare.suitability.cutoffs import apply_rule
from fieldfare.suitability.ensemble import Cutoff, Ensemble, Member
from fieldfare.suitability.folds import both_folds
from fieldfare.suitability.recipe import MemberRecipe
from fieldfare.suitability.rule import SmallestRule
from fieldfare.suitability.settings import Settings
from fieldfare.suitability.single_model import fit_single_model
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


def test_the_threshold_setting_moves_each_members_threshold(rows):
    training = train_ensemble(rows, replace(QUICK, threshold="sensitivity:0.96"), recipes=[SOUND])
    held_out = training.predictions.random["sound"][rows.presence]
    assert np.mean(held_out >= training.ensemble.members[0].threshold) == pytest.approx(0.96)


@pytest.mark.parametrize(
    ("threshold", "share", "rule"),
    [
        ("sensitivity:0.5", 0.9, "sensitivity:0.9"),  # votes:1 is smaller, but misses the target
        ("sensitivity:1", 0.8, "sensitivity:0.8"),  # it reaches the target, but is larger
    ],
)
def test_the_smallest_rule_passes_over_votes(rows, threshold, share, rule):
    settings = replace(QUICK, rule=f"smallest:{share}", threshold=threshold)
    summary = train_ensemble(rows, settings, recipes=[SOUND]).summary
    assert summary["rule"] == rule
    assert summary["ensemble"]["held_out_sensitivity"] >= share


def test_the_smallest_rule_takes_votes_that_reach_the_target_in_less_area():
    def member(column):
        terms = make_terms(LINEAR, [0])
        model = TermModel.clamped_to(np.float32([[0, 1]]), terms, np.ones(1), 0, "identity")
        return Member(str(column), model, 0.9, 0.5, (column,))

    ensemble = Ensemble(("a", "b"), {}, (member(0), member(1)), Cutoff("votes", 1))
    held_out = [HeldOut(np.ones(2, bool), np.float32(s), np.ones(2)) for s in ([1, 0], [0, 1])]
    rule, chosen = apply_rule(
        SmallestRule(1),
        ensemble,
        held_out,
        np.ones(2),
        lambda _: np.full((9, 2), 0.6),
    )
    assert (str(rule), chosen.cutoff.output) == ("votes:1", "votes")
    with pytest.raises(CannotModelError, match="takes 100% of the area, which is no better"):
        apply_rule(SmallestRule(0.9), ensemble, held_out, np.ones(2), lambda _: np.ones((9, 2)))


def test_tuning_chooses_the_better_setting(rows):
    recipe = replace(SOUND, attempts=({"penalty": 1e9}, {"penalty": 3.0}, {"penalty": 1e8}))
    training = train_ensemble(rows, replace(QUICK, tune=True), recipes=[recipe])
    assert training.summary["members"][0]["parameters"]["penalty"] == 3


@pytest.mark.parametrize(("presences", "tune"), [(150, True), (12, False)])
def test_a_folds_own_values_never_reach_its_model(rows, presences, tune):
    rows, settings = rows.take(np.r_[:presences, 150:600]), replace(QUICK, tune=tune)
    recipes = [MENDABLE] if tune else None
    in_fold = both_folds(rows, settings)[0] == 0
    moved = replace(rows, values=rows.values - np.float32(2) * (in_fold & rows.presence)[:, None])
    first, second = (
        train_ensemble(table, settings, recipes=recipes).predictions.random["ensemble"]
        for table in (rows, moved)
    )
    untouched = in_fold & ~rows.presence
    np.testing.assert_array_equal(first[untouched], second[untouched])
    assert (first[~in_fold] != second[~in_fold]).any()


def test_a_single_model_is_scored_on_the_ensembles_folds(rows):
    member = train_ensemble(rows, QUICK, recipes=[SOUND]).predictions
    for spatial, expected in ((False, member.random), (True, member.spatial)):
        single = fit_single_model(rows, "glm", ["a", "b", "c"], QUICK, spatial=spatial)
        np.testing.assert_array_equal(single.held_out, expected["sound"])
    useless = fit_single_model(rows, "maxent", ["b"], QUICK)
    assert auc(rows.presence, useless.held_out) < 0.6 < auc(rows.presence, single.held_out)
    with pytest.raises(InputError, match="Cannot use snow"):
        fit_single_model(rows, "glm", ["snow"], QUICK)
