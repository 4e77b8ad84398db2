from pathlib import Path

import numpy as np
import pandas as pd

from fieldfare.novelty.maps import SPLIT, map_disagreement, map_novelty
from fieldfare.novelty.mess import Reference
from fieldfare.suitability.storage import load_ensemble
from tests.fieldfare.derived.conftest import read, stack_of

REFERENCE = Path(__file__).parents[2] / "reference"


def test_mess_matches_dismo():
    rows = pd.read_csv(REFERENCE / "training.csv")
    presence = rows.pop("presence") == 1
    mess, _ = Reference(rows[presence]).mess(rows)
    np.testing.assert_allclose(mess, pd.read_csv(REFERENCE / "predictions.csv")["mess"], atol=1e-4)


def test_mess_of_a_constant_layer_a_new_class_and_a_gap():
    reference = Reference([[0, 7, 1], [5, 7, 3], [6, 7, 3], [10, 7, 1]], categorical=[2])
    mess, cause = reference.mess([[5, 7, 1], [15, 7, 1], [5, 8, 1], [5, 7, 2], [np.nan, 7, 1]])
    np.testing.assert_array_equal(mess, [100, -50, -100, -100, np.nan])
    assert cause.tolist() == [0, 0, 1, 2, -1]


def test_the_map_names_the_layer_that_is_novel(model, tmp_path):
    layers = {name: values.copy() for name, values in model.layers.items()}
    layers["warmth"][1, 510:515] = 40
    layers["soil"][2, :3] = 9
    with stack_of(tmp_path, layers) as stack:
        novelty = map_novelty(model.folder, stack, tmp_path / "out")
    expected = np.where(np.isnan(layers["rain"]), np.nan, 0)
    expected[1, 510:515] = novelty.layers.index("warmth") + 1
    expected[2, :3] = novelty.layers.index("soil") + 1
    np.testing.assert_array_equal(read(tmp_path / "out/novel_layer.tif"), expected)
    np.testing.assert_array_equal(read(tmp_path / "out/mess.tif") < 0, expected > 0)
    assert (novelty.mapped, novelty.novel) == (4 * 520 - 7, 8)


def test_disagreement_is_the_spread_of_the_members(model, tmp_path):
    found = map_disagreement(model.folder, model.stack, tmp_path)
    ensemble = load_ensemble(model.folder)
    points = np.column_stack([model.layers[name].ravel() for name in ensemble.layers])
    spread = np.std(list(ensemble.predict_members(points).values()), axis=0)
    np.testing.assert_allclose(read(tmp_path / "disagreement.tif").ravel(), spread, atol=1e-6)
    votes = read(model.folder / "votes.tif")
    split = (votes > 0) & (votes < found.members)
    np.testing.assert_array_equal(read(tmp_path / "consensus.tif") == SPLIT, split)
    assert found.split == split.sum() > 0


def test_a_point_is_novel_exactly_where_its_mess_is_negative():
    rng = np.random.default_rng(0)
    known = np.column_stack([rng.random(50), np.full(50, 7), rng.choice([1, 3], 50)])
    others = [rng.uniform(-0.3, 1.3, 200), rng.choice([7, 7, 8], 200), rng.integers(1, 4, 200)]
    points = np.vstack([known, np.column_stack(others), [np.nan, 8, 2]])
    reference = Reference(known, categorical=[2])

    novel = reference.is_novel(points)

    assert 0 < novel.sum() < 200
    assert np.array_equal(novel, reference.mess(points)[0] < 0)
