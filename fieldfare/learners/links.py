"""From a model's sum to a suitability between 0 and 1."""

import math

import numpy as np
from numba import njit
from numpy.typing import NDArray

LINKS = ("identity", "logit", "cloglog")


def inverse_link(link: str, sums: NDArray[np.floating]) -> NDArray[np.float32]:
    suitability = np.empty(sums.size, dtype=np.float32)
    _inverse_link(LINKS.index(link), sums, suitability)
    return suitability


@njit(cache=True, nogil=True)
def _inverse_link(link: int, sums: NDArray, out: NDArray) -> None:
    # Scalar maths, so that a cell's value cannot depend on its place in a vector.
    for cell in range(sums.size):
        if link == 0:
            out[cell] = min(max(sums[cell], 0.0), 1.0)
        elif link == 1:
            out[cell] = 1 / (1 + math.exp(-sums[cell]))
        else:
            out[cell] = -math.expm1(-math.exp(sums[cell]))
