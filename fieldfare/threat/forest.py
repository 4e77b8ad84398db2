"""Random forests, tuned on their out-of-bag scores.

The habitat forest keeps no node sizes, and so could not try five of them for the price of one.
"""

from dataclasses import replace

import numpy as np
from numba import njit
from numpy.typing import NDArray

from fieldfare.learners.binning import trailing_zeros
from fieldfare.threat.calibration import log_loss
from fieldfare.threat.preparation import Features
from fieldfare.threat.trees import LEAF, Trees

TREES = 250
# The paper's grid.
NODE_SIZES = np.array([2, 11, 21, 30, 40])
# More rows for each tree add time and little else.
_MOST_DRAWS = 4000
_BINS = 64
_ONE, _LOW = np.uint64(1), 2**32 - 1


def fit_forest(
    features: Features, threatened: NDArray[np.bool_], rng: np.random.Generator
) -> tuple[Trees, NDArray[np.float64]]:
    """Return the forest with the least out-of-bag log-loss, and its out-of-bag scores."""
    values = features.values
    ordered = np.sort(values, axis=0)
    below = np.arange(1, _BINS) * (len(values) - 1) // _BINS
    edges = np.ascontiguousarray((ordered[below] / 2 + ordered[below + 1] / 2).T)
    bins = np.array([np.searchsorted(e, v) for e, v in zip(edges, values.T, strict=True)], np.uint8)
    labels, draws = threatened.astype(np.int32), min(len(values), _MOST_DRAWS)
    candidates = []
    few = round(len(bins) ** 0.5)
    for tries in (few, 2 * few):
        nodes, roots, sums, counts = _grow(bins, labels, draws, tries, TREES, rng)
        feature, cut, left, hits, size = np.ascontiguousarray(nodes.T)
        share = (hits / size).astype(np.float32)
        forest = Trees(roots, feature, edges[feature, cut].astype(np.float32), left, share, size)
        held_out = (sums.T + labels.mean()) / (counts + 1)
        candidates += [
            (replace(forest, fewest_to_split=int(fewest)), scores)
            for fewest, scores in zip(NODE_SIZES, held_out, strict=True)
        ]
    return min(candidates, key=lambda candidate: log_loss(threatened, candidate[1]))


@njit(cache=True, nogil=True, error_model="numpy")
def _grow(
    bins: NDArray, labels: NDArray, draws: int, tries: int, trees: int, rng: np.random.Generator
) -> tuple[NDArray, NDArray, NDArray, NDArray]:
    """A node is its feature, last bin on the left, left child, threatened taxa and taxa."""
    features, count = bins.shape
    nodes, roots = np.empty((trees * 2 * draws, 5), np.int32), np.empty(trees, np.int64)
    sums, times_out = np.zeros((count, len(NODE_SIZES))), np.zeros(count)
    spans, order = np.empty((2 * draws, 2), np.int64), np.arange(features)
    # The high half of a tally counts the threatened, and the low half counts all.
    tallies, histogram = np.empty(count, np.int64), np.zeros(_BINS, np.int64)
    node = end = 0
    for tree in range(trees):
        tallies[:] = 0
        for _ in range(draws):
            row = int(rng.random() * count)
            tallies[row] += (np.int64(labels[row]) << 32) + 1
        rows = np.flatnonzero(tallies).astype(np.uint32)
        root = roots[tree] = node
        spans[0, 0], spans[0, 1], end = 0, len(rows), end + 1
        while node < end:
            first, last = spans[node - root, 0], spans[node - root, 1]
            total = 0
            for place in range(first, last):
                total += tallies[rows[place]]
            hits, size = total >> 32, total & _LOW
            best_fit, best_feature, best_cut, tried = hits * hits / size + 1e-9, LEAF, 0, 0
            for drawn in range(features if 0 < hits < size else 0):
                pick = drawn + int(rng.random() * (features - drawn))
                feature = order[pick]
                order[pick], order[drawn] = order[drawn], feature
                present = np.uint64(0)
                for place in range(first, last):
                    code = bins[feature, rows[place]]
                    histogram[code] += tallies[rows[place]]
                    present |= _ONE << np.uint64(code)
                tried += present & (present - _ONE) != 0
                fit, cut = _best_cut(histogram, present, total)
                if fit > best_fit:
                    best_fit, best_feature, best_cut = fit, feature, cut
                if tried == tries:
                    break
            nodes[node, 0], nodes[node, 1], nodes[node, 2] = best_feature, best_cut, end
            nodes[node, 3], nodes[node, 4] = hits, size
            if best_feature != LEAF:
                middle = first
                for place in range(first, last):
                    row = rows[place]
                    rows[place], rows[middle] = rows[middle], row
                    middle += bins[best_feature, row] <= best_cut
                spans[end - root, 0], spans[end - root, 1] = first, middle
                spans[end - root + 1, 0], spans[end - root + 1, 1] = middle, last
                end += 2
            node += 1
        for row in range(count):
            if tallies[row] == 0:
                times_out[row] += 1
                at = root
                for k in range(len(NODE_SIZES) - 1, -1, -1):
                    while nodes[at, 0] != LEAF and nodes[at, 4] >= NODE_SIZES[k]:
                        at = nodes[at, 2] + (bins[nodes[at, 0], row] > nodes[at, 1])
                    sums[row, k] += nodes[at, 3] / nodes[at, 4]
    return nodes[:end], roots, sums, times_out


@njit(cache=True, nogil=True, error_model="numpy", inline="always")
def _best_cut(histogram: NDArray, present: np.uint64, total: int) -> tuple[float, int]:
    """Find the purest cut, halfway across any gap. Leave the histogram empty."""
    best_fit, best_cut, so_far = 0.0, 0, 0
    while present:
        code = np.int64(trailing_zeros(present))
        present &= present - _ONE
        so_far += histogram[code]
        histogram[code] = 0
        rest = total - so_far
        if present:
            fit = (so_far >> 32) ** 2 / (so_far & _LOW) + (rest >> 32) ** 2 / (rest & _LOW)
            if fit > best_fit:
                best_fit, best_cut = fit, int(code + np.int64(trailing_zeros(present)) - 1) // 2
    return best_fit, best_cut
