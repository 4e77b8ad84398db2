import numpy as np
import pytest

from fieldfare.learners.base import Sample
from fieldfare.learners.boosted_trees import BoostedTrees
from fieldfare.learners.forest import BalancedForest
from fieldfare.learners.links import inverse_link
from fieldfare.learners.masks import CELLS
from fieldfare.learners.tree_growth import TreeGrower, TreeShape
from fieldfare.learners.tree_model import LEAF, LEAF_UNIT


def walk(model, layers):
    """Predict the slow way, as the manual describes the stored arrays."""
    bins = np.array([np.searchsorted(*pair) for pair in zip(model.edges, layers, strict=True)])
    for layer in np.flatnonzero(model.categorical):
        bins[layer, ~np.isin(layers[layer], model.edges[layer])] = 63
    cells, total = np.arange(layers.shape[1]), 0
    for root in model.roots:
        at = np.full(cells.size, root)
        while (going := (nodes := model.nodes[at])["layer"] != LEAF).any():
            left = nodes["left_bins"] >> bins[nodes["layer"], cells].astype(np.uint64) & 1
            at = np.where(going, nodes["payload"] + 1 - left.astype(int), at)
        total = total + nodes["payload"].astype(int)
    return inverse_link(model.link, total * LEAF_UNIT)


@pytest.mark.parametrize(
    "learner",
    [
        BalancedForest(trees=8, min_leaf_rows=1),
        BalancedForest(trees=1),
        BalancedForest(trees=3, max_depth=0),
        BoostedTrees(trees=30),
    ],
)
def test_blocks_give_exactly_what_a_walk_down_each_tree_gives(draw_niche, learner):
    model = learner.set_params(categorical=[2]).fit(*draw_niche(0)).model_
    rows = draw_niche(1, 50, 2 * CELLS + 100)[0].astype(np.float32)
    rows[::7, 2] = 33
    rows[:60, 0] = model.edges[0, :60]
    rows[60:62, 1] = -1e30, 1e30
    alike, in_order = np.repeat(rows[:1], CELLS, axis=0), rows[np.argsort(rows[:, 0])]
    layers = np.ascontiguousarray(np.vstack([alike, in_order, rows]).T)
    np.testing.assert_array_equal(model.predict(layers), walk(model, layers))
    assert model.predict(layers[:, :0]).size == 0


def test_the_stored_trees_predict_what_their_grower_saw(draw_niche):
    rows, presence = draw_niche(0)
    rows[:, 1] = np.arange(len(rows)) % 90 - 20  # more classes than bins, and 0 among them
    sample, rng = Sample.of(rows, presence == 1, [1, 2]), np.random.default_rng(0)
    grower, seen = TreeGrower(sample, TreeShape(12, 1, 2, 0, 0.25)), 0
    for _ in range(4):
        grower.grow(sample.presence.astype(float), np.ones(len(rows)), rng)
        seen = seen + grower.last_tree_values()
    np.testing.assert_array_equal(grower.model("identity").predict(sample.layers), seen)
