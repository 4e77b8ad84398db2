"""Layers cut into 64 bins, so that any split of a layer is one 64-bit mask."""

from typing import Any

import numpy as np
from numba.cpython.unsafe import numbers
from numpy.typing import NDArray

from fieldfare.learners.kernels import lean_kernel

BINS = 64
OTHER_CLASS = BINS - 1  # the bin of classes that are unseen, or too rare to have their own
# The lowest set bit of a mask, in one instruction. Only kernels can call it.
trailing_zeros: Any = numbers.trailing_zeros
_CELLS_AT_ONCE = 1024


def find_edges(
    layers: NDArray[np.float32],
    categorical: NDArray[np.bool_],
    presence: NDArray[np.bool_],
    bins: int = BINS,
) -> NDArray[np.float32]:
    """Return (layers, BINS) ascending values, padded with infinity.

    A measurement's bin is the first whose edge is at or above it. A class's edge is its code.
    """
    edges = np.full((len(layers), BINS), np.inf, dtype=np.float32)
    for layer, values in enumerate(layers):
        found = (
            _commonest(values, bins - 1) if categorical[layer] else _cuts(values, presence, bins)
        )
        edges[layer, : found.size] = found
    return edges


def _commonest(values: NDArray[np.float32], count: int) -> NDArray[np.float32]:
    classes, counts = np.unique(values, return_counts=True)
    return np.sort(classes[np.argsort(-counts, kind="stable")[:count]])


def _cuts(
    values: NDArray[np.float32], presence: NDArray[np.bool_], bins: int
) -> NDArray[np.float32]:
    distinct = np.unique(values)
    below = np.arange(distinct.size - 1)
    if distinct.size > bins:
        # Quantiles of an even mix of the classes, so that a narrow niche still gets many bins.
        parts = [np.sort(values[rows]) for rows in (presence, ~presence)]
        mix = np.sort([p[np.linspace(0, p.size - 1, BINS * 8).astype(int)] for p in parts], None)
        quantiles = mix[np.arange(1, bins) * mix.size // bins]
        below = np.unique(np.minimum(np.searchsorted(distinct, quantiles), distinct.size - 2))
    lower, upper = distinct[below], distinct[below + 1]
    middle = lower / 2 + upper / 2
    return np.where(middle < upper, middle, lower)


def to_bins(
    layers: NDArray[np.float32], edges: NDArray[np.float32], categorical: NDArray[np.bool_]
) -> NDArray[np.uint8]:
    bins = np.empty(layers.shape, dtype=np.uint8)
    counts = np.empty(_CELLS_AT_ONCE, dtype=np.int32)
    _to_bins(np.ascontiguousarray(layers), edges, categorical, counts, bins)
    return bins


@lean_kernel
def _to_bins(
    layers: NDArray, edges: NDArray, categorical: NDArray, counts: NDArray, bins: NDArray
) -> None:
    """Count the edges below each value. That is vectorised, and so beats a binary search."""
    for layer in range(len(layers)):
        own = edges[layer]
        for start in range(0, layers.shape[1], _CELLS_AT_ONCE):
            values, out = layers[layer][start : start + _CELLS_AT_ONCE], bins[layer][start:]
            for cell in range(values.size):
                counts[cell] = 0
            for edge in range(0, BINS, 4):
                a, b, c, d = own[edge], own[edge + 1], own[edge + 2], own[edge + 3]
                for cell in range(values.size):
                    value = values[cell]
                    counts[cell] += (a < value) + (b < value) + (c < value) + (d < value)
            for cell in range(values.size):
                out[cell] = counts[cell]
            if categorical[layer]:
                for cell in range(values.size):
                    if own[out[cell]] != values[cell]:
                        out[cell] = OTHER_CLASS
