import json
import shutil
import threading
from dataclasses import replace

import numpy as np
import pytest
import rasterio
from sklearn.metrics import roc_auc_score

from fieldfare.errors import CancelledError, InputError
from fieldfare.rasters.stack import LayerStack
from fieldfare.suitability.habitat_map import make_habitat_map
from fieldfare.suitability.predictions import Predictions
from fieldfare.suitability.projection import project, project_all
from fieldfare.suitability.settings import Settings
from fieldfare.suitability.storage import load_ensemble
from fieldfare.suitability.training_rows import TrainingRows


def make(landscape, out_dir, **changes):
    arguments = {
        "presence_cells": landscape.presences,
        "group_cells": landscape.group,
        "settings": Settings(folds=5, spatial_folds=3),
    }
    return make_habitat_map(stack=landscape.stack, out_dir=out_dir, **arguments | changes)


def read(folder, name):
    with rasterio.open(folder / f"{name}.tif") as raster:
        return raster.read(1).ravel()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("map")


@pytest.fixture(scope="module")
def calls():
    return []


@pytest.fixture(scope="module", autouse=True)
def habitat(landscape, folder, calls):
    def record(share, step):
        calls.append((share, threading.current_thread()))

    return make(landscape, folder, workers=3, progress=record)


def test_maps_drawn_together_read_each_window_once(landscape, folder, tmp_path, monkeypatch):
    whole, stack = load_ensemble(folder), landscape.stack
    part = replace(whole, members=whole.members[1:2])
    alone = project(part, stack, tmp_path / "alone")
    windows, read_window = [], stack.read
    monkeypatch.setattr(stack, "read", lambda window: windows.append(window) or read_window(window))

    counts = project_all({tmp_path / "whole": whole, tmp_path / "part": part}, stack)

    assert (len(windows), counts[1]) == (2, alone)
    for drawn, expected in (("whole", folder), ("part", tmp_path / "alone")):
        for name in ("suitability", "votes", "suitable"):
            np.testing.assert_array_equal(read(tmp_path / drawn, name), read(expected, name))


def test_the_summary_describes_the_model(habitat, landscape):
    summary = habitat.summary
    assert json.loads(json.dumps(summary, allow_nan=False)) == summary
    assert habitat.presence_cells.tolist() == sorted(landscape.presences)
    assert summary["background"]["kind"] == "target_group"
    assert [layer["name"] for layer in summary["layers"] if not layer["kept"]] == [
        "noisy_warmth",
        "flat",
    ]
    assert [member["kept"] for member in summary["members"]] == [True] * 5
    assert min(summary["ensemble"]["cv_auc"], summary["ensemble"]["spatial_auc"]) > 0.8


def test_gaps_and_unseen_classes_are_counted(habitat, folder):
    assert habitat.summary["cells"]["partly_covered"] == 100
    assert habitat.summary["cells"]["unseen_class"] == 50
    assert habitat.mapped_cells == 531 * 45 - 100
    assert np.flatnonzero(np.isnan(read(folder, "suitability"))).tolist() == list(range(100))


@pytest.mark.parametrize(
    ("name", "dtype", "nodata"),
    [("suitability", "float32", np.nan), ("votes", "uint8", 255), ("suitable", "uint8", 255)],
)
def test_the_rasters_are_cloud_optimised(folder, name, dtype, nodata):
    with rasterio.open(folder / f"{name}.tif") as raster:
        assert raster.tags(ns="IMAGE_STRUCTURE")["LAYOUT"] == "COG"
        np.testing.assert_equal((raster.dtypes[0], raster.nodata), (dtype, nodata))


def test_one_vote_makes_a_cell_suitable(habitat, folder):
    votes, suitable = read(folder, "votes"), read(folder, "suitable")
    np.testing.assert_array_equal(suitable, np.where(votes == 255, 255, votes >= 1))
    assert habitat.suitable_cells == (suitable == 1).sum()


def test_a_loaded_model_gives_the_rasters_values_at_points(landscape, folder):
    ensemble = load_ensemble(folder)
    cells = np.random.default_rng(0).permutation(531 * 45)
    prediction = ensemble.predict(landscape.stack.subset(ensemble.layers).sample(cells))
    for name in ("suitability", "votes", "suitable"):
        np.testing.assert_array_equal(getattr(prediction, name), read(folder, name)[cells])


def test_held_out_thresholds_hold_for_the_refitted_members(habitat, landscape, folder):
    ensemble = load_ensemble(folder)
    stack = landscape.stack.subset(ensemble.layers)
    new = landscape.later_presences[~np.isin(landscape.later_presences, landscape.presences)]
    found, land = (stack.sample(cells).T.copy() for cells in (new, landscape.group))
    for member, summary in zip(ensemble.members, habitat.summary["members"], strict=True):
        hit_rate, share = (np.mean(member.predict(v) >= member.threshold) for v in (found, land))
        assert hit_rate == pytest.approx(summary["cv_sensitivity"], abs=0.07)
        # The taxon's own cells in the background hold the cross-validated TSS down a little.
        assert -0.04 < hit_rate - share - summary["cv_tss"] < 0.1
    promised = habitat.summary["ensemble"]["held_out_sensitivity"]
    assert read(folder, "suitable")[new].mean() == pytest.approx(promised, abs=0.04)


def test_the_sensitivity_rule_is_the_stored_threshold_on_the_stored_raster(landscape, tmp_path):
    habitat = make(landscape, tmp_path, settings=Settings(rule="sensitivity:0.9", folds=3))
    threshold = json.loads((tmp_path / "model.json").read_text())["cutoff"]["threshold"]
    suitability, suitable = read(tmp_path, "suitability"), read(tmp_path, "suitable")
    for precision in (np.float32, np.float64):
        np.testing.assert_array_equal(suitable == 1, suitability.astype(precision) >= threshold)
    assert habitat.summary["ensemble"]["held_out_sensitivity"] == pytest.approx(0.9, abs=0.005)
    assert suitable[landscape.later_presences].mean() == pytest.approx(0.9, abs=0.05)


def test_workers_order_and_repeats_change_no_byte(landscape, folder, tmp_path):
    presences, group = np.tile(landscape.presences[::-1], 2), landscape.group[::-1]
    make(landscape, tmp_path, presence_cells=presences, group_cells=group, workers=1)
    assert {p.name: p.read_bytes() for p in tmp_path.iterdir()} == {
        p.name: p.read_bytes() for p in folder.iterdir()
    }


def test_the_training_rows_are_stored(habitat, landscape, folder):
    rows = TrainingRows.load(folder / "training_rows.npz")
    assert rows.names == tuple(layer.name for layer in landscape.stack.layers)
    np.testing.assert_array_equal(rows.cells[rows.presence], habitat.presence_cells)
    np.testing.assert_array_equal(rows.values, landscape.stack.sample(rows.cells))


def test_progress_rises_in_small_steps_on_the_calling_thread(calls):
    shares, threads = zip(*calls, strict=True)
    assert set(threads) == {threading.current_thread()}
    assert np.diff(shares).min() > -1e-9
    assert len(shares) > 40
    assert shares[-1] == pytest.approx(1)


@pytest.mark.parametrize("at_step", ["Cross-validating", "Compressing"])
def test_cancelling_leaves_nothing(landscape, tmp_path, at_step):
    def cancel(share, step):
        if step.startswith(at_step):
            raise CancelledError

    with pytest.raises(CancelledError):
        make(landscape, tmp_path, progress=cancel, settings=Settings(folds=2, spatial_folds=2))
    assert list(tmp_path.iterdir()) == []


def test_a_newer_format_is_refused(folder, tmp_path):
    manifest = json.loads((folder / "model.json").read_text())
    (tmp_path / "model.json").write_text(json.dumps(manifest | {"format_version": 99}))
    with pytest.raises(InputError, match=r"format version 99.*Upgrade"):
        load_ensemble(tmp_path)


@pytest.mark.parametrize("name", ["model.json", "maxent.npz"])
def test_a_truncated_file_is_refused(folder, tmp_path, name):
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    (tmp_path / name).write_bytes((folder / name).read_bytes()[:200])
    with pytest.raises(InputError, match="damaged"):
        load_ensemble(tmp_path)


def test_a_layer_cannot_change_its_kind(landscape, folder, tmp_path):
    stack = LayerStack(replace(layer, categorical=False) for layer in landscape.stack.layers)
    with stack, pytest.raises(InputError, match="soil was categorical"):
        project(load_ensemble(folder), stack, tmp_path)


def test_the_stored_predictions_give_the_summarys_figures(habitat, folder):
    rows = TrainingRows.load(folder / "training_rows.npz")
    predictions, ensemble = Predictions.load(folder / "predictions.npz"), load_ensemble(folder)
    for figures in (*habitat.summary["members"], habitat.summary["ensemble"]):
        name = figures.get("name", "ensemble")
        for key, kind in (("train", "training"), ("cv", "random"), ("spatial", "spatial")):
            scores = getattr(predictions, kind)[name]
            assert roc_auc_score(rows.presence, scores) == pytest.approx(figures[f"{key}_auc"])
    again = ensemble.predict_members(rows.with_layers(ensemble.layers).values)
    np.testing.assert_array_equal(again["maxent"], predictions.training["maxent"])
