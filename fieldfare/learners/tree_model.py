"""A sum of decision trees: the fitted form of boosted trees and the forest."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numba import njit
from numpy.typing import NDArray

from fieldfare.learners.binning import BINS, to_bins, trailing_zeros
from fieldfare.learners.links import inverse_link

LEAF = -1
# Leaves hold whole multiples of this. Their sums are exact, so the order of adding cannot matter.
LEAF_UNIT = 2.0**-20
NODE = np.dtype(
    [
        ("left_bins", "<u8"),  # bit b is set if bin b goes to the left child
        ("layer", "<i4"),  # or LEAF
        ("payload", "<i4"),  # the left child, which the right one follows; for a leaf, its value
    ],
    align=True,
)
_PATCH = 64
_LEAVES_IN_CACHE = 1024
_ONE = np.uint64(1)


@dataclass(frozen=True)
class TreeModel:
    form: ClassVar[str] = "trees"

    nodes: NDArray[np.void]
    roots: NDArray[np.int64]
    edges: NDArray[np.float32]
    categorical: NDArray[np.bool_]
    link: str

    def predict(self, layers: NDArray[np.float32]) -> NDArray[np.float32]:
        """Return the suitability of each column of a (layers, cells) array with no gaps.

        It is quickest when neighbouring columns are alike. Their order never changes a value.
        """
        bins = to_bins(layers, self.edges, self.categorical)
        sums = np.zeros(layers.shape[1], dtype=np.int64)
        _add_trees(self.nodes, self.roots, self.categorical, bins, sums)
        return inverse_link(self.link, sums.astype(np.float64) * LEAF_UNIT)


@njit(cache=True, nogil=True)
def _add_trees(
    nodes: NDArray, roots: NDArray, categorical: NDArray, bins: NDArray, sums: NDArray
) -> None:
    """Send 64 cells at a time down all the trees, a level at a time, as the bits of one mask."""
    cells_below = np.empty((len(bins), BINS + 1), dtype=np.uint64)
    bins_present = np.empty(len(bins), dtype=np.uint64)
    # Lists of (node, cells) for this level and the next, and of (value, cells) for the leaves.
    # A cell is at one node of each tree, which bounds their length.
    numbers = np.empty((3, _PATCH * roots.size + 1), dtype=np.int64)
    masks = np.empty(numbers.shape, dtype=np.uint64)
    for start in range(0, sums.size, _PATCH):
        size = min(_PATCH, sums.size - start)
        _index_patch(bins, start, size, cells_below, bins_present)
        for tree in range(roots.size):
            numbers[0, tree], masks[0, tree] = roots[tree], cells_below[0, BINS]
        level, count, leaves = 0, roots.size, 0
        leaf_values, leaf_cells = numbers[2], masks[2]
        while count:
            at, cells_at = numbers[level][:count], masks[level]
            next_at, next_cells = numbers[1 - level], masks[1 - level]
            level, count = 1 - level, 0
            for place in range(at.size):
                node, cells = nodes[np.uint64(at[place])], cells_at[place]
                is_split, layer = node["layer"] != LEAF, np.uint64(max(node["layer"], 0))
                if categorical[layer] & is_split:
                    left = _cells_in(node["left_bins"] & bins_present[layer], cells_below[layer])
                else:
                    left = cells_below[layer, trailing_zeros(~node["left_bins"])]
                # Every entry is written, and kept by counting it, as a branch here is a coin toss.
                leaf_values[np.uint64(leaves)] = node["payload"]
                leaf_cells[np.uint64(leaves)] = cells
                leaves += not is_split
                for side, side_cells in ((0, cells & left), (1, cells & ~left)):
                    next_at[np.uint64(count)] = node["payload"] + side
                    next_cells[np.uint64(count)] = side_cells
                    count += is_split & (side_cells != 0)
        _add_leaves(leaf_values[:leaves], leaf_cells, sums[start : start + size])


@njit(cache=True, nogil=True, inline="always")
def _cells_in(bins: np.uint64, cells_below: NDArray) -> np.uint64:
    cells = np.uint64(0)
    while bins:
        code = trailing_zeros(bins)
        cells |= cells_below[code + _ONE] ^ cells_below[code]
        bins &= bins - _ONE
    return cells


@njit(cache=True, nogil=True)
def _add_leaves(values: NDArray, cells: NDArray, sums: NDArray) -> None:
    """Test every leaf for every cell, which vectorises, and so beats visiting only the set bits."""
    for first in range(0, values.size, _LEAVES_IN_CACHE):
        some_values, some_cells = values[first : first + _LEAVES_IN_CACHE], cells[first:]
        for cell in range(sums.size):
            bit, total = _ONE << np.uint64(cell), 0
            for leaf in range(some_values.size):
                total += some_values[leaf] * (some_cells[leaf] & bit != 0)
            sums[cell] += total


@njit(cache=True, nogil=True)
def _index_patch(
    bins: NDArray, start: int, size: int, cells_below: NDArray, bins_present: NDArray
) -> None:
    """Note, for each layer, which bins the patch holds and which cells lie below each bin."""
    for layer in range(len(bins)):
        below, present = cells_below[layer], np.uint64(0)
        for code in range(BINS + 1):
            below[code] = 0
        for cell in range(size):
            code = bins[layer, start + cell]
            below[code + 1] |= _ONE << np.uint64(cell)
            present |= _ONE << np.uint64(code)
        for code in range(BINS):
            below[code + 1] |= below[code]
        bins_present[layer] = present
