import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from fieldfare.errors import CannotModelError, InputError
from fieldfare.threat.evaluation import cross_validate, repeated_folds, scores
from fieldfare.threat.explanation import explain, shap_values
from fieldfare.threat.field_test import field_test
from fieldfare.threat.model import priorities
from fieldfare.threat.settings import METHODS
from fieldfare.threat.storage import MANIFEST, load_threat_model, save_threat_model
from fieldfare.threat.training import train_threat_model
from fieldfare.threat.training_set import training_set


def test_the_methods_recover_what_threatens_the_taxa(model, flora):
    summary, methods = model.summary, model.summary["methods"]
    assert list(methods) == list(METHODS)
    assert methods["ensemble"]["tss"] > 0.85 > methods["eoo_threshold"]["tss"]
    assert 2500 < summary["stump"]["eoo_km2"] < 10_000
    assert summary["tree"]["no"]["predictor"] == "hunting"
    ranked = {item["predictor"]: item for item in summary["importance"]}
    assert ranked["hunting"]["importance"] > 4 * ranked["noise"]["importance"]
    assert ranked["hunting"]["direction"] > 0 > ranked["eoo_km2"]["direction"]
    called = model.predict(flora[0][150:])["threatened"]
    assert (called == flora[2]["threatened"][150:]).mean() > 0.9


def test_a_range_rule_finds_criterion_b_and_misses_criterion_a(model):
    rule, ensemble = (model.summary["methods"][m]["criteria"] for m in ("conr", "ensemble"))
    assert rule["B"]["sensitivity"] == 1 and rule["A"]["sensitivity"] < 0.3
    assert ensemble["A"]["sensitivity"] > 0.6
    assert rule["C"] == {"taxa": 0, "sensitivity": None}


def test_the_confusion_matrix_has_every_category_even_for_ten_taxa(flora, quick):
    labels = flora[1].groupby("category").head(5)
    small = train_threat_model(flora[0], labels, replace(quick, folds=5))
    for found in small.summary["methods"].values():
        totals = {name: sum(row.values()) for name, row in found["confusion"].items()}
        assert totals == pytest.approx({"CR": 0, "EN": 5, "VU": 0, "NT": 0, "LC": 5})
    with pytest.raises(CannotModelError, match="at least 5 threatened"):
        train_threat_model(flora[0], labels[1:], quick)


def test_a_missing_value_is_imputed_or_its_taxon_left_out_by_name(flora, quick, model):
    predictors = flora[0].copy()
    predictors.loc["Taxon 001", "hunting"] = np.nan
    predictors.loc["Taxon 002"] = np.nan
    imputed = model.predict(predictors)
    assert imputed.loc["Taxon 001", "missing"] == "hunting"
    assert imputed.index[imputed["threatened"].isna()].tolist() == ["Taxon 002"]
    strict = replace(quick, missing="leave_out")
    data = training_set(predictors, flora[1], strict)
    assert data.left_out.to_dict() == {
        "Taxon 001": "no value for hunting",
        "Taxon 002": "no records",
    }
    assert data.coverage == 0.99
    left = replace(model, settings=strict).predict(predictors).loc["Taxon 001"]
    assert left["threatened"] is pd.NA and left["missing"] == "hunting"


def test_held_out_labels_and_values_reach_no_step(flora, quick):
    data = training_set(*flora[:2], quick)
    train, test = split = repeated_folds(data.threatened, quick)[0]
    labels, matrix = data.labels.copy(), data.matrix.copy()
    labels.loc[labels.index[test], "threatened"] = ~data.threatened[test]
    matrix[test[1:], :5] *= 1000
    before, after = (
        cross_validate(d, [split], quick)
        for d in (data, replace(data, labels=labels, matrix=matrix))
    )
    assert not set(train) & set(test)
    for name, (trial,) in before.items():
        assert after[name][0].probability[0] == trial.probability[0]
        assert after[name][0].called[0] == trial.called[0]


def test_shuffled_labels_give_no_skill(flora, quick):
    rng, found, halves = np.random.default_rng(0), [], replace(quick, folds=2)
    for _ in range(20):
        data = training_set(flora[0], flora[2].set_axis(rng.permutation(flora[2].index)), quick)
        trials = cross_validate(data, repeated_folds(data.threatened, halves), quick, ["ensemble"])
        found.append(scores(data.threatened, trials["ensemble"])["tss"])
    assert abs(np.mean(found)) < 0.05


def test_a_column_that_gives_the_label_away_is_dropped(flora, quick):
    threatened = flora[2]["threatened"].astype(bool)
    leaky = flora[0].assign(code=threatened * 3, decline=flora[0]["noise"].where(threatened))
    # A layer's summaries cannot have seen the label, but a lone column with a like name can.
    leaky = leaky.assign(logged_mean=threatened * 1, logged_spread=0, risk_max=threatened * 1)
    data = training_set(leaky, flora[1], quick)
    assert set(data.ignored) == {"code", "decline", "risk_max"}
    assert data.columns.names == [*flora[0].columns[:-1], "logged_mean", "genus"]


def test_names_that_match_nothing_are_given_as_the_cause(flora, quick):
    with pytest.raises(CannotModelError, match="150 lack records or predictors, such as Taxon 000"):
        training_set(flora[0].add_prefix("Other ", axis=0), flora[1], quick)


def test_the_order_of_rows_does_not_matter(model, flora, quick):
    again = train_threat_model(flora[0][::-1], flora[1][::-1], quick)
    assert again.summary == model.summary


def test_a_stored_model_predicts_and_explains_the_same(model, flora, tmp_path):
    save_threat_model(model, tmp_path)
    loaded = load_threat_model(tmp_path)
    pd.testing.assert_frame_equal(
        loaded.predict(flora[0]), model.predict(flora[0]), check_exact=True
    )
    found = explain(loaded, flora[0], "Taxon 170")
    assert found == explain(model, flora[0], "Taxon 170")
    total = found.base + sum(item["contribution"] for item in found.contributions)
    assert total == pytest.approx(model.predict(flora[0])["probability"]["Taxon 170"], abs=1e-5)

    manifest = json.loads((tmp_path / MANIFEST).read_text())
    (tmp_path / MANIFEST).write_text(json.dumps(manifest | {"format_version": 99}))
    with pytest.raises(InputError, match="format version 99"):
        load_threat_model(tmp_path)
    with pytest.raises(InputError, match="missing or damaged"):
        load_threat_model(tmp_path / "nowhere")


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning:shap")
def test_shap_values_agree_with_the_shap_package(model, flora):
    import shap

    rows = flora[0][150:153]
    matrix = model.columns.matrix(rows)
    exact = shap.KernelExplainer(model.probabilities, model.background).shap_values(
        matrix, silent=True, l1_reg=False
    )
    assert shap_values(model, rows).to_numpy() == pytest.approx(exact, abs=0.05)


def test_unassessed_taxa_are_ranked_and_close_calls_are_uncertain(model, flora):
    predictions = model.predict(flora[0])
    ranks = priorities(predictions, flora[1])
    assert set(ranks.index) == set(flora[0].index[150:])
    assert predictions["probability"][ranks.index].is_monotonic_decreasing
    near = model.fitted.is_uncertain(np.array([0.05, 0.5, model.fitted.threshold, 0.95]))
    assert near.tolist() == [False, True, True, False]


def test_the_field_test_counts_only_later_assessments_of_other_taxa():
    categories = ["EN"] * 20 + ["LC"] * 80 + ["EN", "EN", "EN", "DD"]
    labels = pd.DataFrame({"category": categories, "year": [2021] * 100 + [2020, 2021, 2021, 2021]})
    labels["threatened"] = labels["category"].map({"EN": True, "LC": False}).astype("boolean")
    called = pd.Series([False] * 5 + [True] * 20 + [False] * 77 + [None, True], dtype="boolean")
    found = field_test(called, labels, cutoff=2020, trained=[101])
    assert (found["reports"], found["sites"], found["hits"]) == (100, 100, 90)
    assert (found["chance"], found["sensitivity"], found["specificity"]) == (0.8, 0.75, 75 / 80)
    assert found["chi_square"] == pytest.approx(6.25)
    assert found["excluded"] == {"no_label": 1, "before_cutoff": 1, "trained": 1, "not_covered": 1}
    assert field_test(called, labels, cutoff=2021, trained=[])["verdict"] == "too_few"
