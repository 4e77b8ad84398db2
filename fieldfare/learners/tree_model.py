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
MAX_DEPTH = 60
_PATCH = 64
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
    """Send 64 cells at a time down each tree, as the bits of one mask."""
    cells_below = np.empty((len(bins), BINS + 1), dtype=np.uint64)
    bins_present = np.empty(len(bins), dtype=np.uint64)
    waiting_nodes = np.empty(MAX_DEPTH + 1, dtype=np.int64)
    waiting_cells = np.empty(MAX_DEPTH + 1, dtype=np.uint64)
    for start in range(0, sums.size, _PATCH):
        size = min(_PATCH, sums.size - start)
        _index_patch(bins, start, size, cells_below, bins_present)
        everyone = cells_below[0, BINS]
        shared = 0
        for root in roots:
            index, cells, waiting = root, everyone, 0
            while True:
                node = nodes[index]
                layer, payload = node["layer"], node["payload"]
                if layer != LEAF:
                    if categorical[layer]:
                        left, classes = np.uint64(0), node["left_bins"] & bins_present[layer]
                        while classes:
                            code = np.int64(trailing_zeros(classes))
                            left |= cells_below[layer, code + 1] ^ cells_below[layer, code]
                            classes &= classes - _ONE
                    else:
                        left = cells_below[layer, int(trailing_zeros(~node["left_bins"]))]
                    left, right = cells & left, cells & ~left
                    # Without branches: the right side waits only if both sides have cells.
                    waiting_nodes[waiting], waiting_cells[waiting] = payload + 1, right
                    waiting += (left != 0) & (right != 0)
                    index = payload + (left == 0)
                    cells = left if left else right
                    continue
                if cells == everyone:
                    shared += payload
                    break
                while cells:
                    sums[start + np.int64(trailing_zeros(cells))] += payload
                    cells &= cells - _ONE
                if waiting == 0:
                    break
                waiting -= 1
                index, cells = waiting_nodes[waiting], waiting_cells[waiting]
        for cell in range(start, start + size):
            sums[cell] += shared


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
