import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import cohen_kappa_score, recall_score, roc_auc_score

from fieldfare.card.card import model_card
from fieldfare.diagnostics.calibration import calibration_curve, calibration_line
from fieldfare.diagnostics.comparison import aicc, compare_layers
from fieldfare.diagnostics.effects import permutation_importance, response_curves
from fieldfare.diagnostics.evaluation import evaluate
from fieldfare.diagnostics.ranking import top_three
from fieldfare.diagnostics.stored import StoredModel
from fieldfare.errors import InputError
from fieldfare.learners.term_model import LINEAR, TermModel, make_terms
from fieldfare.map_habitat import map_habitat
from fieldfare.suitability.training_rows import TrainingRows


def test_importance_finds_the_two_layers_of_the_niche(mistbell):
    for percent in permutation_importance(mistbell).values():
        assert sum(percent.values()) == pytest.approx(100)
        # The shared network is not screened, so it also sees elevation, which sets temperature.
        warmth = percent["temperature"] + percent["elevation"]
        assert percent["canopy"] + warmth > 80 and min(percent["canopy"], warmth) > 5
    percent = permutation_importance(mistbell)["ensemble"]
    assert set(sorted(percent, key=percent.get)[-2:]) == {"canopy", "temperature"}


def test_small_models_rank_the_layer_of_the_niche_first(scenario, tmp_path):
    layers = [path for path in scenario.layers if path.stem in ("canopy", "rain", "temperature")]
    choice = {"taxon": scenario.rare, "until": scenario.cutoff, "keep_model": True}
    map_habitat(scenario.records, layers, tmp_path, **choice)
    model = StoredModel(tmp_path)
    percent = permutation_importance(model)["ensemble"]
    assert model.is_small and max(percent, key=percent.get) == "temperature"


@pytest.mark.parametrize(
    ("layer", "edge", "slack", "rises"), [("canopy", 68, 5, True), ("temperature", 12, 1, False)]
)
def test_response_curves_find_the_edges_of_the_niche(mistbell, layer, edge, slack, rises):
    curve = response_curves(mistbell)[layer]
    values, suitability = np.array(curve["values"]), np.array(curve["suitability"]["ensemble"])
    density = suitability / (1 - suitability)  # of presences; the edge is where it halves
    good = values[density > density.max() / 2]
    assert (good.min() if rises else good.max()) == pytest.approx(edge, abs=slack)
    assert np.ptp(suitability) > 0.4
    assert curve["suitability"].keys() == mistbell.labels.keys()


@pytest.mark.parametrize("kind", ["training", "random", "spatial"])
def test_figures_are_those_of_the_named_data_at_the_stored_thresholds(mistbell, kind):
    presence, scores = mistbell.rows.presence, getattr(mistbell.predictions, kind)
    says = {m.name: scores[m.name] >= m.threshold for m in mistbell.ensemble.members}
    cutoff = mistbell.ensemble.cutoff
    deciding = sum(says.values()) if cutoff.output == "votes" else scores["ensemble"]
    for name, suitable in (says | {"ensemble": deciding >= cutoff.threshold}).items():
        found = evaluate(mistbell)[name][kind]
        assert found["auc"] == pytest.approx(roc_auc_score(presence, scores[name]))
        assert found["kappa"] == pytest.approx(cohen_kappa_score(presence, suitable))
        assert found["omission"] == pytest.approx(1 - recall_score(presence, suitable))
        assert found["specificity"] == pytest.approx(recall_score(~presence, ~suitable))


def test_data_that_a_model_was_not_scored_on_shows_as_undefined(mistbell):
    model = StoredModel(mistbell.folder)
    model.predictions.spatial.clear()
    card = model_card(model, "A map")
    assert set(evaluate(model)["ensemble"]["spatial"].values()) == {None}
    assert "roc-random.svg" in card.pictures and "roc-spatial.svg" not in card.pictures
    assert card.sections[2].blocks[1].rows[0][::3] == ["AUC", "undefined"]


def test_calibration_tells_true_chances_from_overconfident_ones():
    rng = np.random.default_rng(0)
    # Unit normals at ±1 have log odds of exactly 2x, however unequal the two samples are.
    x = np.concatenate([rng.normal(1, 1, 4000), rng.normal(-1, 1, 30_000)])
    presence = np.arange(x.size) < 4000
    assert calibration_line(presence, expit(2 * x)) == pytest.approx((0, 1), abs=0.06)
    assert calibration_line(presence, expit(4 * x))[1] == pytest.approx(0.5, abs=0.05)
    np.testing.assert_allclose(*calibration_curve(presence, expit(2 * x)), atol=0.05)
    assert calibration_line(presence, presence * 0.5) is None


def test_the_true_set_of_layers_wins_the_comparison(mistbell):
    rows = compare_layers(mistbell, [["temperature", "canopy"]], learner="glm")["rows"]
    *alone, both = rows
    assert [row["layers"] for row in alone] == [[name] for name in mistbell.rows.names]
    assert (both["layers"], both["delta_aic"]) == (["canopy", "temperature"], 0)
    assert all(row["delta_aic"] > 10 and row["test_auc"] < both["test_auc"] for row in alone)
    with pytest.raises(InputError, match="Cannot compare moon"):
        compare_layers(mistbell, [["moon"]])


def test_aicc_matches_a_sum_by_hand():
    # Odds of 1, 1, 2 and 4 over four cells, with presences in the last three.
    x, cells = np.log([1, 2, 4, 1, 1, 2, 4], dtype=np.float32), np.array([1, 2, 3, 0, 1, 2, 3])
    rows = TrainingRows(("x",), np.array([False]), x[:, None], np.arange(7) < 3, cells, x, x)
    model = TermModel.clamped_to(x[None], make_terms(LINEAR, [0]), np.array([1.0]), 5)
    assert aicc(model, rows) == pytest.approx(2 - 2 * np.log(1 / 8 * 2 / 8 * 4 / 8) + 4, abs=1e-4)
    assert aicc(model, rows.take(np.arange(1, 7))) is None


def test_top_three_counts_members_and_never_a_layer_of_no_importance():
    first = {"glm": {"a": 60, "b": 40, "c": 0}, "mars": {"a": 10, "b": 20, "c": 30, "d": 40}}
    second = {"glm": {"a": None, "b": None}, "mars": {"b": 100}, "ensemble": {"b": 100}}
    ranks = top_three([first, second])
    assert [(r.layer, r.models) for r in ranks] == [("b", 3), ("a", 1), ("c", 1), ("d", 1)]
    assert (ranks[0].share, ranks[0].by_member) == (0.75, {"glm": 1, "mars": 2})
