"""A sum of lookup tables, one for each pair of layers: the fitted form of the small models."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numba import njit
from numpy.typing import NDArray

from fieldfare.learners.binning import to_bins
from fieldfare.learners.links import inverse_link

SIDE = 32  # bins along each side of a table
_CELLS_IN_CACHE = 4096


@dataclass(frozen=True)
class PairModel:
    form: ClassVar[str] = "pairs"

    pairs: NDArray[np.int64]  # (pairs, 2): the layers of a table's rows and of its columns
    tables: NDArray[np.float32]  # (pairs, SIDE, SIDE), each already times its weight
    edges: NDArray[np.float32]
    categorical: NDArray[np.bool_]

    def predict(self, layers: NDArray[np.float32]) -> NDArray[np.float32]:
        """Return the suitability of each column of a (layers, cells) array with no gaps."""
        sums = np.zeros(layers.shape[1])
        _add_tables(self.pairs, self.tables, table_bins(layers, self.edges, self.categorical), sums)
        return inverse_link("identity", sums)


def table_bins(
    layers: NDArray[np.float32], edges: NDArray[np.float32], categorical: NDArray[np.bool_]
) -> NDArray[np.uint8]:
    """Classes without a bin of their own share the last."""
    return np.minimum(to_bins(layers, edges, categorical), SIDE - 1)


@njit(cache=True, nogil=True)
def _add_tables(pairs: NDArray, tables: NDArray, bins: NDArray, sums: NDArray) -> None:
    for start in range(0, sums.size, _CELLS_IN_CACHE):
        chunk = sums[start : start + _CELLS_IN_CACHE]
        for pair in range(len(pairs)):
            rows, columns = bins[pairs[pair, 0]][start:], bins[pairs[pair, 1]][start:]
            table = tables[pair]
            for cell in range(chunk.size):
                chunk[cell] += table[rows[cell], columns[cell]]
