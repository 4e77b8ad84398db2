import numpy as np

from fieldfare.learners.forest import BalancedForest
from fieldfare.learners.tree_model import LEAF, LEAF_UNIT


def walk(model, row):
    """Predict one row the slow way, as the manual describes the stored arrays."""
    total = 0
    for index in model.roots:
        while (layer := model.nodes["layer"][index]) != LEAF:
            edges = model.edges[layer].tolist()
            if model.categorical[layer]:
                code = edges.index(row[layer]) if row[layer] in edges else 63
            else:
                code = int(np.searchsorted(edges, row[layer]))
            goes_left = int(model.nodes["left_bins"][index]) >> code & 1
            index = model.nodes["payload"][index] + 1 - goes_left
        total += int(model.nodes["payload"][index])
    return total * LEAF_UNIT


def test_patches_give_exactly_what_a_walk_down_each_tree_gives(draw_niche):
    model = BalancedForest(categorical=[2], trees=8).fit(*draw_niche(0)).model_
    rows = draw_niche(1, 50, 100)[0].astype(np.float32)
    rows[::7, 2] = 33
    rows[:20, 0] = model.edges[0, :20]
    rows = np.vstack([np.repeat(rows[:1], 64, axis=0), rows])
    expected = np.array([walk(model, row) for row in rows], dtype=np.float32)
    np.testing.assert_array_equal(model.predict(np.ascontiguousarray(rows.T)), expected)
