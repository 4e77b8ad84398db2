"""A network with one hidden layer: the fitted form of one taxon's part of a shared network."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numba import njit
from numpy.typing import NDArray

from fieldfare.learners.binning import to_bins
from fieldfare.learners.links import inverse_link


@dataclass(frozen=True)
class NetworkModel:
    """Layers are binned, so what each adds to the hidden units is looked up, not multiplied."""

    form: ClassVar[str] = "network"

    edges: NDArray[np.float32]
    categorical: NDArray[np.bool_]
    inputs: NDArray[np.float32]  # (layers, BINS, units)
    biases: NDArray[np.float32]
    coefficients: NDArray[np.float32]  # for each unit
    intercept: float

    def predict(self, layers: NDArray[np.float32]) -> NDArray[np.float32]:
        """Return the suitability of each column of a (layers, cells) array with no gaps."""
        sums = np.full(layers.shape[1], self.intercept, dtype=np.float64)
        bins = to_bins(layers, self.edges, self.categorical)
        _add_units(self.inputs, self.biases, self.coefficients, bins, sums)
        return inverse_link("logit", sums)


# Vectors run along the units, so a cell's value cannot depend on its place among the cells.
@njit(cache=True, nogil=True, fastmath=True)
def _add_units(
    inputs: NDArray, biases: NDArray, coefficients: NDArray, bins: NDArray, sums: NDArray
) -> None:
    units = np.empty(biases.size, dtype=np.float32)
    for cell in range(sums.size):
        for unit in range(units.size):
            units[unit] = biases[unit]
        for layer in range(len(bins)):
            code = bins[layer, cell]
            for unit in range(units.size):
                units[unit] += inputs[layer, code, unit]
        total = np.float32(0)
        for unit in range(units.size):
            total += coefficients[unit] * max(units[unit], np.float32(0))
        sums[cell] += total
