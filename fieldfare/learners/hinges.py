"""Inner products with every hinge of every layer, without building the hinges."""

import numpy as np
from numba import njit
from numpy.typing import NDArray


class Hinges:
    """The columns max(0, x - knot), for ascending knots on each row of a (layers, rows) array.

    A hinge is zero below its knot and linear above, so its inner product with any vector follows
    from two sums over the rows above the knot. One pass over the rows gives them for all knots.
    """

    def __init__(self, layers: NDArray[np.float64], knots: list[NDArray[np.float64]]) -> None:
        sizes = [layer_knots.size for layer_knots in knots]
        self.layers = np.ascontiguousarray(layers)
        self.knots = np.concatenate([np.empty(0), *knots])
        self.layer_of_knot = np.repeat(np.arange(len(knots)), sizes)
        self._starts = np.cumsum([0, *sizes])
        self._knots_below = np.empty(layers.shape, dtype=np.int32)
        for layer, layer_knots in enumerate(knots):
            self._knots_below[layer] = np.searchsorted(layer_knots, layers[layer])

    def dot(self, vectors: NDArray[np.float64]) -> NDArray[np.float64]:
        """Return each hinge's inner product with one vector, or with its layer's row of several."""
        vectors = np.atleast_2d(np.ascontiguousarray(vectors))
        products = np.empty(self.knots.size)
        _suffix_products(
            self.layers, self._knots_below, self.knots, self._starts, vectors, products
        )
        return products


@njit(cache=True, nogil=True)
def _suffix_products(
    layers: NDArray,
    knots_below: NDArray,
    knots: NDArray,
    starts: NDArray,
    vectors: NDArray,
    products: NDArray,
) -> None:
    for layer in range(len(layers)):
        start, count = starts[layer], starts[layer + 1] - starts[layer]
        vector = vectors[layer % len(vectors)]
        sums = np.zeros((count + 1, 2))
        for row in range(layers.shape[1]):
            value = vector[row]
            sums[knots_below[layer, row], 0] += value
            sums[knots_below[layer, row], 1] += value * layers[layer, row]
        above = moment_above = 0.0
        for knot in range(count - 1, -1, -1):
            above += sums[knot + 1, 0]
            moment_above += sums[knot + 1, 1]
            products[start + knot] = moment_above - knots[start + knot] * above
