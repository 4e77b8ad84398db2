"""Grows one tree on binned layers. Boosting and the forest differ only in what they feed it."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from fieldfare.learners.base import Sample
from fieldfare.learners.binning import BINS, find_edges, to_bins, trailing_zeros
from fieldfare.learners.tree_model import LEAF, LEAF_UNIT, NODE, TreeModel

_ONE = np.uint64(1)
_SMALLEST_GAIN = 1e-9


class TreeShape(NamedTuple):
    max_depth: int
    min_leaf_weight: float
    layers_per_split: int
    ridge: float  # added to a leaf's weight, which shrinks its value
    leaf_scale: float


class TreeGrower:
    """Collects trees. A leaf's value is its rows' summed targets over their summed weights."""

    def __init__(self, sample: Sample, shape: TreeShape) -> None:
        self._categorical = sample.categorical
        self._edges = find_edges(sample.layers, sample.categorical, sample.presence)
        self._bins = to_bins(sample.layers, self._edges, sample.categorical)
        # Fixed types, so that the kernel compiles once whatever numbers the caller gave.
        self._shape = TreeShape(
            int(shape.max_depth),
            max(float(shape.min_leaf_weight), 1e-6),
            max(int(shape.layers_per_split), 1),
            float(shape.ridge),
            float(shape.leaf_scale),
        )
        self._scratch = np.zeros(2 * sample.presence.size + 1, dtype=NODE)
        self._trees: list[NDArray[np.uint64]] = []

    def grow(
        self, targets: NDArray[np.float64], weights: NDArray[np.float64], rng: np.random.Generator
    ) -> None:
        """Add a tree fitted to the rows that have weight. `targets` are already weighted."""
        seed = int(rng.integers(1, 2**62))
        size = grow_tree(
            self._bins, self._categorical, targets, weights, self._shape, seed, self._scratch
        )
        # Copying bytes is much quicker than copying records field by field.
        self._trees.append(self._scratch[:size].view(np.uint64).copy())

    def last_tree_values(self) -> NDArray[np.float64]:
        """Return the newest tree's value for every row of the sample."""
        values = np.empty(self._bins.shape[1])
        _leaf_values(self._scratch, self._bins, values)
        return values

    def model(self, link: str) -> TreeModel:
        nodes = np.concatenate(self._trees).view(NODE)
        sizes = np.array([tree.nbytes // NODE.itemsize for tree in self._trees])
        roots = np.cumsum(sizes) - sizes
        nodes["payload"] += np.where(nodes["layer"] == LEAF, 0, np.repeat(roots, sizes))
        return TreeModel(nodes, roots, self._edges, self._categorical, link)


@njit(cache=True, nogil=True, error_model="numpy")
def grow_tree(
    bins: NDArray,
    categorical: NDArray,
    targets: NDArray,
    weights: NDArray,
    shape: TreeShape,
    seed: int,
    nodes: NDArray,
) -> int:
    """Fill `nodes` breadth first, and return how many there are."""
    rows, count = np.empty(weights.size, dtype=np.uint32), 0
    for row in range(weights.size):
        rows[count] = row
        count += weights[row] > 0
    spans = np.empty((2 * count + 1, 3), dtype=np.int64)  # first row, end and depth of each node
    spans[0, 0], spans[0, 1], spans[0, 2] = 0, count, 0
    histogram = np.zeros((BINS, 3))
    order = np.empty(BINS, dtype=np.int64)
    layers = np.empty(len(bins), dtype=np.int64)
    for layer in range(layers.size):
        layers[layer] = layer
    random = np.uint64(seed)

    index, size = 0, 1
    while index < size:
        start, end, depth = spans[index, 0], spans[index, 1], spans[index, 2]
        own_rows = rows[start:end]
        target = weight = 0.0
        for row in own_rows:
            target += targets[row]
            weight += weights[row]
        best_gain, best_layer, best_bins = _SMALLEST_GAIN, LEAF, np.uint64(0)
        is_pure = target == 0 or target == weight
        if depth < shape.max_depth and weight >= 2 * shape.min_leaf_weight and not is_pure:
            tried = 0
            for drawn in range(layers.size):
                random = random * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
                pick = drawn + np.int64(random >> np.uint64(33)) % (layers.size - drawn)
                layer = layers[pick]
                layers[pick], layers[drawn] = layers[drawn], layer
                used = _fill_histogram(bins[layer], own_rows, targets, weights, histogram, order)
                gain, left_bins = _best_split(
                    histogram, order, used, categorical[layer], target, weight, shape
                )
                if gain > best_gain:
                    best_gain, best_layer, best_bins = gain, layer, left_bins
                tried += used > 1  # a layer that is constant here does not use up a try
                if tried == shape.layers_per_split:
                    break

        node = nodes[index]
        node["layer"], node["left_bins"] = best_layer, best_bins
        if best_layer == LEAF:
            value = target / (weight + shape.ridge) if weight > 0 else 0.0
            node["payload"] = round(value * shape.leaf_scale / LEAF_UNIT)
        else:
            middle = start + _partition(bins[best_layer], own_rows, best_bins)
            spans[size, 0], spans[size, 1], spans[size, 2] = start, middle, depth + 1
            spans[size + 1, 0], spans[size + 1, 1], spans[size + 1, 2] = middle, end, depth + 1
            node["payload"] = size
            size += 2
        index += 1
    return size


@njit(cache=True, nogil=True)
def _fill_histogram(
    bins: NDArray,
    rows: NDArray,
    targets: NDArray,
    weights: NDArray,
    histogram: NDArray,
    order: NDArray,
) -> int:
    """Sum target and weight by bin. List the bins that have rows in `order`, and count them."""
    present = np.uint64(0)
    for row in rows:
        code = bins[row]
        histogram[code, 0] += targets[row]
        histogram[code, 1] += weights[row]
        present |= _ONE << np.uint64(code)
    used = 0
    while present:
        order[used] = trailing_zeros(present)
        present &= present - _ONE
        used += 1
    return used


@njit(cache=True, nogil=True, error_model="numpy")
def _best_split(
    histogram: NDArray,
    order: NDArray,
    used: int,
    categorical: bool,
    target: float,
    weight: float,
    shape: TreeShape,
) -> tuple[float, np.uint64]:
    """Return the fall in squared error and the bins that go left. Leave the histogram empty."""
    if categorical:
        # Once classes are sorted by their mean, the best subset is a run from one end.
        for place in range(used):
            code = order[place]
            histogram[code, 2] = histogram[code, 0] / (histogram[code, 1] + shape.ridge)
            while place > 0 and histogram[order[place - 1], 2] > histogram[code, 2]:
                order[place] = order[place - 1]
                place -= 1
            order[place] = code

    best, last_left, best_weight = 0.0, -1, 0.0
    left_target = left_weight = 0.0
    for place in range(used):
        code = order[place]
        left_target += histogram[code, 0]
        left_weight += histogram[code, 1]
        histogram[code, 0] = histogram[code, 1] = 0.0
        right_target, right_weight = target - left_target, weight - left_weight
        if min(left_weight, right_weight) >= shape.min_leaf_weight and place < used - 1:
            fit = left_target * left_target / (left_weight + shape.ridge)
            fit += right_target * right_target / (right_weight + shape.ridge)
            if fit > best:
                best, last_left, best_weight = fit, place, left_weight
    if last_left < 0:
        return 0.0, np.uint64(0)

    gain = best - target * target / (weight + shape.ridge)
    if not categorical:
        first_right = (order[last_left] + order[last_left + 1] + 1) // 2  # halfway across any gap
        return gain, (_ONE << np.uint64(first_right)) - _ONE
    # Classes that this node never saw follow the heavier side.
    left_is_heavier = 2 * best_weight > weight
    lighter = np.uint64(0)
    for place in range(used):
        if (place > last_left) == left_is_heavier:
            lighter |= _ONE << np.uint64(order[place])
    return gain, ~lighter if left_is_heavier else lighter


@njit(cache=True, nogil=True)
def _partition(bins: NDArray, rows: NDArray, left_bins: np.uint64) -> int:
    """Move the rows that go left to the front, and count them."""
    left = 0
    for place in range(rows.size):
        row = rows[place]
        rows[place], rows[left] = rows[left], row
        left += (left_bins >> np.uint64(bins[row])) & _ONE != 0
    return left


@njit(cache=True, nogil=True)
def _leaf_values(nodes: NDArray, bins: NDArray, values: NDArray) -> None:
    for row in range(values.size):
        node = nodes[0]
        while node["layer"] != LEAF:
            goes_left = (node["left_bins"] >> np.uint64(bins[node["layer"], row])) & _ONE
            node = nodes[node["payload"] + 1 - np.int64(goes_left)]
        values[row] = node["payload"] * LEAF_UNIT
