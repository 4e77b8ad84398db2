"""Grows one tree on binned layers. Boosting and the forest differ only in what they feed it."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from fieldfare.learners.base import Sample
from fieldfare.learners.binning import BINS, find_edges, to_bins, trailing_zeros
from fieldfare.learners.kernels import lean_kernel
from fieldfare.learners.tree_model import LEAF, LEAF_UNIT, NODE, TreeModel

_ONE = np.uint64(1)
_SMALLEST_GAIN = 1e-9


class TreeShape(NamedTuple):
    max_depth: int
    min_leaf_weight: float
    layers_per_split: int
    ridge: float  # added to a leaf's weight, which shrinks its value
    leaf_scale: float


class _Scratch(NamedTuple):
    """A target and its weight travel as the two parts of one complex number."""

    rows: NDArray[np.uint32]
    pairs: NDArray[np.complex128]  # of one node's rows
    spans: NDArray[np.int64]  # first row, end and depth of each node
    histogram: NDArray[np.complex128]
    means: NDArray[np.float64]
    order: NDArray[np.uint8]
    layers: NDArray[np.int64]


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
        nodes, values = self._trees[-1].view(NODE), np.empty(self._bins.shape[1])
        rows, spans = np.arange(values.size, dtype=np.uint32), np.empty((nodes.size, 2), np.int64)
        _leaf_values(nodes, self._bins, rows, spans, values)
        return values

    def model(self, link: str) -> TreeModel:
        nodes = np.concatenate(self._trees).view(NODE)
        sizes = np.array([tree.nbytes // NODE.itemsize for tree in self._trees])
        roots = np.cumsum(sizes) - sizes
        nodes["payload"] += np.where(nodes["layer"] == LEAF, 0, np.repeat(roots, sizes))
        return TreeModel(nodes, roots, self._edges, self._categorical, link)


@njit(cache=True, nogil=True)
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
    scratch = _Scratch(
        np.empty(weights.size, dtype=np.uint32),
        np.empty(weights.size, dtype=np.complex128),
        np.empty((2 * weights.size + 1, 3), dtype=np.int64),
        np.zeros(BINS, dtype=np.complex128),
        np.empty(BINS),
        np.empty(BINS, dtype=np.uint8),
        np.empty(len(bins), dtype=np.int64),
    )
    return _grow(bins, categorical, targets, weights, shape, seed, nodes, scratch)


@lean_kernel
def _grow(
    bins: NDArray,
    categorical: NDArray,
    targets: NDArray,
    weights: NDArray,
    shape: TreeShape,
    seed: int,
    nodes: NDArray,
    scratch: _Scratch,
) -> int:
    rows, pairs, spans, histogram, means, order, layers = scratch
    count = 0
    for row in range(weights.size):
        rows[np.uint64(count)] = row
        count += weights[row] > 0
    spans[0, 0], spans[0, 1], spans[0, 2] = 0, count, 0
    for layer in range(layers.size):
        layers[layer] = layer
    random = np.uint64(seed)

    index, size = 0, 1
    while index < size:
        start, end, depth = spans[index, 0], spans[index, 1], spans[index, 2]
        own_rows = rows[start:end]
        target = weight = 0.0
        for place, row in enumerate(own_rows):
            pairs[place] = complex(targets[row], weights[row])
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
                used = _fill_histogram(bins[layer], own_rows, pairs, histogram, order)
                gain, left_bins = _best_split(
                    histogram, means, order[:used], categorical[layer], target, weight, shape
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


@lean_kernel
def _fill_histogram(
    bins: NDArray, rows: NDArray, pairs: NDArray, histogram: NDArray, order: NDArray
) -> int:
    """Sum target and weight by bin. List the bins that have rows in `order`, and count them."""
    present = np.uint64(0)
    for place in range(rows.size):
        code = bins[rows[place]]
        histogram[code] += pairs[place]
        present |= _ONE << np.uint64(code)
    used = 0
    while present:
        order[used] = trailing_zeros(present)
        present &= present - _ONE
        used += 1
    return used


@lean_kernel
def _best_split(
    histogram: NDArray,
    means: NDArray,
    order: NDArray,
    categorical: bool,
    target: float,
    weight: float,
    shape: TreeShape,
) -> tuple[float, np.uint64]:
    """Return the fall in squared error and the bins that go left. Leave the histogram empty."""
    used = order.size
    if categorical:
        # Once classes are sorted by their mean, the best subset is a run from one end.
        for place in range(used):
            code = order[place]
            means[code] = histogram[code].real / (histogram[code].imag + shape.ridge)
            while place > 0 and means[order[place - 1]] > means[code]:
                order[place] = order[place - 1]
                place -= 1
            order[place] = code

    best, last_left, best_weight = 0.0, -1, 0.0
    left_target = left_weight = 0.0
    for place in range(used):
        code = order[place]
        left_target += histogram[code].real
        left_weight += histogram[code].imag
        histogram[code] = 0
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
        # Halfway across any gap.
        first_right = (np.int64(order[last_left]) + order[last_left + 1] + 1) // 2
        return gain, (_ONE << np.uint64(first_right)) - _ONE
    # Classes that this node never saw follow the heavier side.
    left_is_heavier = 2 * best_weight > weight
    lighter = np.uint64(0)
    for place in range(used):
        if (place > last_left) == left_is_heavier:
            lighter |= _ONE << np.uint64(order[place])
    return gain, ~lighter if left_is_heavier else lighter


@lean_kernel
def _partition(bins: NDArray, rows: NDArray, left_bins: np.uint64) -> np.int64:
    """Move the rows that go left to the front, and count them."""
    left = np.uint64(0)
    for place in range(rows.size):
        row = rows[place]
        rows[place], rows[left] = rows[left], row
        left += (left_bins >> np.uint64(bins[row])) & _ONE
    return np.int64(left)


@lean_kernel
def _leaf_values(
    nodes: NDArray, bins: NDArray, rows: NDArray, spans: NDArray, values: NDArray
) -> None:
    """Partition all `rows` node by node, which unlike a walk for each row has no branch to miss."""
    spans[0, 0], spans[0, 1] = 0, rows.size
    for index in range(nodes.size):
        node, start, end = nodes[index], spans[index, 0], spans[index, 1]
        if node["layer"] == LEAF:
            for row in rows[start:end]:
                values[row] = node["payload"] * LEAF_UNIT
        else:
            middle = start + _partition(bins[node["layer"]], rows[start:end], node["left_bins"])
            child = node["payload"]
            spans[child, 0], spans[child, 1] = start, middle
            spans[child + 1, 0], spans[child + 1, 1] = middle, end
