"""A balanced forest on every pair of layers. Each forest is exactly one table."""

from collections.abc import Sequence

import numpy as np
from numba import njit
from numpy.typing import NDArray

from fieldfare.learners.pair_model import SIDE
from fieldfare.learners.small_models import PairData, SmallModels
from fieldfare.learners.tree_growth import TreeShape, grow_tree
from fieldfare.learners.tree_model import LEAF, LEAF_UNIT, NODE

_ONE = np.uint64(1)
# The inner folds are averaged, so each needs fewer trees.
_INNER_SHARE = 5


class SmallForests(SmallModels):
    """Each tree draws as many background rows as presences, and each split one of the layers."""

    def __init__(
        self,
        *,
        categorical: Sequence[int] = (),
        trees: int = 150,
        min_leaf_rows: int = 3,
        random_state: int = 0,
    ) -> None:
        self.categorical = categorical
        self.trees = trees
        self.min_leaf_rows = min_leaf_rows
        self.random_state = random_state

    def _fit_pairs(self, data: PairData, *, final: bool) -> NDArray[np.float64]:
        rng = np.random.default_rng([self.random_state, *data.presences])
        trees, size = self.trees if final else -(-self.trees // _INNER_SHARE), data.presences.size
        drawn = np.hstack([rng.choice(r, (trees, size)) for r in (data.presences, data.background)])
        # Four presences must still be able to part from four background rows.
        leaf = min(self.min_leaf_rows, max(size // 2, 1))
        tables = np.zeros((len(data.pairs), SIDE, SIDE))
        _add_forests(
            data.pairs,
            np.ascontiguousarray(data.bins[:, drawn]),
            data.sample.categorical,
            np.repeat([1.0, 0.0], size),
            TreeShape(SIDE, float(leaf), 1, 0.0, 1.0),
            rng.integers(1, 2**62, size=trees),
            np.zeros(4 * size + 1, dtype=NODE),
            tables,
        )
        return tables * (LEAF_UNIT / trees)


@njit(cache=True, nogil=True)
def _add_forests(
    pairs: NDArray,
    drawn: NDArray,
    categorical: NDArray,
    targets: NDArray,
    shape: TreeShape,
    seeds: NDArray,
    nodes: NDArray,
    tables: NDArray,
) -> None:
    """`drawn` holds the bins of each tree's rows, as (layers, trees, rows)."""
    weights, bins = np.ones(targets.size), np.empty((2, targets.size), dtype=np.uint8)
    kinds, reach = np.empty(2, dtype=np.bool_), np.empty((nodes.size, 2), dtype=np.uint64)
    stripe = np.empty(SIDE)
    for pair in range(len(pairs)):
        for tree in range(seeds.size):
            for side in range(2):
                kinds[side] = categorical[pairs[pair, side]]
                for row in range(targets.size):
                    bins[side, row] = drawn[pairs[pair, side], tree, row]
            size = grow_tree(bins, kinds, targets, weights, shape, seeds[tree], nodes)
            _paint(nodes[:size], reach, stripe, tables[pair])


@njit(cache=True, nogil=True)
def _paint(nodes: NDArray, reach: NDArray, stripe: NDArray, table: NDArray) -> None:
    """Add each leaf's value to the cells that reach it. `reach` masks a node's rows and columns."""
    reach[0, 0] = reach[0, 1] = ~np.uint64(0)
    for index in range(nodes.size):
        node = nodes[index]
        layer, payload = node["layer"], node["payload"]
        if layer != LEAF:
            left = node["left_bins"]
            for child, side_bins in ((np.int64(payload), left), (payload + 1, ~left)):
                reach[child, layer] = reach[index, layer] & side_bins
                reach[child, 1 - layer] = reach[index, 1 - layer]
        elif payload:
            for column in range(SIDE):
                stripe[column] = payload * ((reach[index, 1] >> np.uint64(column)) & _ONE != 0)
            for row in range(SIDE):
                if (reach[index, 0] >> np.uint64(row)) & _ONE:
                    for column in range(SIDE):
                        table[row, column] += stripe[column]
