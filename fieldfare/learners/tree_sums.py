"""Sums trees over a block of cells at once, with each cell as one bit of a mask.

A split is then an AND, and a branch that none of the block's cells takes is never visited. The sums
are bit-sliced too: mask b holds bit b of every cell's sum, so adding a tree is a ripple of carries.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from fieldfare.learners.binning import BINS, OTHER_CLASS, trailing_zeros
from fieldfare.learners.kernels import lean_kernel
from fieldfare.learners.masks import CELLS, WORDS, has_cells, load, no_cells, store, word_at_most

_NONE, _ONE, _ALL = np.uint64(0), np.uint64(1), ~np.uint64(0)
_BITS = 64
_CACHE_LINE_WORDS = 8
_A_LEAF = -1


class TreePlan(NamedTuple):
    """The trees, laid out for the kernel. Leaves of one tree with one value are added together."""

    roots: NDArray[np.int64]
    # For each node: its condition, and its left child. For a leaf: _A_LEAF, and its value's place.
    # Condition `layer * BINS + b` holds in bins up to b. Those past the last layer are `subsets`.
    steps: NDArray[np.int32]
    subsets: NDArray[np.uint64]  # the layer, and the bins that go left
    values: NDArray[np.uint64]  # each tree's distinct values, less its lowest, ascending
    value_starts: NDArray[np.int64]
    lowest_sum: int
    sum_bits: int
    largest_tree: int

    @classmethod
    def of(
        cls,
        nodes: NDArray[np.void],
        is_leaf: NDArray[np.bool_],
        roots: NDArray[np.int64],
        categorical: NDArray[np.bool_],
    ) -> TreePlan:
        layer, left_bins, sizes = nodes["layer"], nodes["left_bins"], np.diff([*roots, nodes.size])
        steps = np.column_stack([layer * BINS + np.bitwise_count(left_bins) - 1, nodes["payload"]])
        of_classes = categorical[layer] & ~is_leaf
        steps[of_classes, 0] = categorical.size * BINS + np.arange(of_classes.sum())
        subsets = np.column_stack([layer[of_classes].astype(np.uint64), left_bins[of_classes]])

        tree = np.repeat(np.arange(roots.size), sizes)[is_leaf]
        keys, place = np.unique((tree << 33) + steps[is_leaf, 1] + 2**31, return_inverse=True)
        owner, values = keys >> 33, keys % 2**33 - 2**31
        starts = np.searchsorted(owner, np.arange(roots.size + 1))
        steps[is_leaf, 0], steps[is_leaf, 1] = _A_LEAF, place - starts[tree]
        lowest = values[starts[:-1]]
        values = (values - lowest[owner]).astype(np.uint64)
        sum_bits = int(values[starts[1:] - 1].sum()).bit_length()
        return cls(
            roots, steps, subsets, values, starts, int(lowest.sum()), sum_bits, int(sizes.max())
        )


def tree_sums(
    plan: TreePlan,
    layers: NDArray[np.float32],
    edges: NDArray[np.float32],
    categorical: NDArray[np.bool_],
) -> NDArray[np.int64]:
    """Return the sum of the leaves that each column of a (layers, cells) array reaches."""
    cells = layers.shape[1]
    sums = np.full(-(-cells // CELLS) * CELLS, plan.lowest_sum, dtype=np.int64)
    sizes = len(layers) * BINS, plan.largest_tree, plan.largest_tree, _BITS, _BITS
    _add_blocks(
        plan,
        np.ascontiguousarray(layers, dtype=np.float32),
        edges,
        categorical,
        tuple(map(_mask_table, sizes)),
        np.empty(CELLS, dtype=np.float32),
        np.empty(len(layers), dtype=np.uint64),
        np.empty((plan.largest_tree, 2), dtype=np.int32),
        sums,
    )
    return sums[:cells]


def _mask_table(rows: int) -> NDArray[np.uint64]:
    """Start on a cache line, so that no register straddles two."""
    words = np.zeros(rows * WORDS + _CACHE_LINE_WORDS, dtype=np.uint64)
    start = -words.ctypes.data // words.itemsize % _CACHE_LINE_WORDS
    return words[start : start + rows * WORDS].reshape(rows, WORDS)


@lean_kernel
def _add_blocks(
    plan: TreePlan,
    layers: NDArray,
    edges: NDArray,
    categorical: NDArray,
    tables: tuple[NDArray, ...],
    block: NDArray,
    bins_present: NDArray,
    queue: NDArray,
    sums: NDArray,
) -> None:
    conditions, at_node, with_value, tree_bits, sum_bits = tables
    for start in range(0, sums.size, CELLS):
        for layer in range(len(layers)):
            values = layers[layer][start : start + CELLS]
            for cell in range(values.size):
                block[cell] = values[cell]
            for cell in range(values.size, CELLS):
                block[cell] = values[0]
            own = conditions[layer * BINS :]
            if categorical[layer]:
                bins_present[layer] = _mark_classes(block, edges[layer], own)
            else:
                _mark_bins(block, edges[layer], own)
        for tree in range(plan.roots.size):
            _descend(plan, tree, conditions, bins_present, at_node, with_value, queue)
            values_of_tree = plan.values[plan.value_starts[tree] : plan.value_starts[tree + 1]]
            _add_tree(values_of_tree, with_value, tree_bits, sum_bits)
        _unslice(sum_bits[: plan.sum_bits], sums[start:])


@lean_kernel
def _mark_bins(values: NDArray, edges: NDArray, up_to_bin: NDArray) -> None:
    """Edges outside the block's range need no comparing, so start at a cell's and work outwards."""
    middle = 0
    for code in range(BINS):
        middle += edges[code] < values[0]
    for first, stop, step, outermost in ((middle - 1, -1, -1, _NONE), (middle, BINS, 1, _ALL)):
        is_outside = False
        for code in range(first, stop, step):
            if is_outside:
                store(up_to_bin, code, load(up_to_bin, code - step))
                continue
            is_outside = True
            for word in range(WORDS):
                up_to_bin[code, word] = bits = word_at_most(values, word, edges[code])
                is_outside &= bits == outermost


@lean_kernel
def _mark_classes(values: NDArray, edges: NDArray, in_bin: NDArray) -> np.uint64:
    """Return the bins that have cells. The masks of the others are left stale."""
    present = _ONE << np.uint64(OTHER_CLASS)
    for word in range(WORDS):
        in_bin[OTHER_CLASS, word] = _ALL
    for code in range(OTHER_CLASS):
        if edges[code] == np.inf:
            break
        below = np.nextafter(edges[code], np.float32(-np.inf))
        for word in range(WORDS):
            bits = word_at_most(values, word, edges[code]) ^ word_at_most(values, word, below)
            in_bin[code, word] = bits
            in_bin[OTHER_CLASS, word] ^= bits
        present |= np.uint64(has_cells(load(in_bin, code))) << np.uint64(code)
    return present


@lean_kernel
def _descend(
    plan: TreePlan,
    tree: int,
    conditions: NDArray,
    bins_present: NDArray,
    at_node: NDArray,
    with_value: NDArray,
    queue: NDArray,
) -> None:
    """Gather in `with_value` the cells that reach each of a tree's values."""
    steps, root = plan.steps, plan.roots[tree]
    for word in range(WORDS):
        at_node[0, word] = _ALL
    if steps[root, 0] == _A_LEAF:
        return  # its one value is in the lowest sum
    queue[0, 0], queue[0, 1] = root, 0  # each split that has cells, and their row of at_node
    done, queued = 0, 1
    while done < queued:
        # Children are noted in bits and queued afterwards, so that no split waits for the last.
        batch = queue[done : min(queued, done + _BITS // 2)]
        reached = leaves = np.uint64(0)
        for place in range(len(batch)):
            node, cells = np.uint32(batch[place, 0]), load(at_node, batch[place, 1])
            left = cells & _meeting(steps[node, 0], plan.subsets, conditions, bins_present)
            for side, side_cells in ((0, left), (1, left ^ cells)):
                store(at_node, 2 * (done + place) + 1 + side, side_cells)
                bit = np.uint64(2 * place + side)
                reached |= np.uint64(has_cells(side_cells)) << bit
                leaves |= np.uint64(steps[np.uint32(steps[node, 1] + side), 0] == _A_LEAF) << bit
        splits, leaves = reached & ~leaves, reached & leaves
        while splits:
            bit = trailing_zeros(splits)
            queue[queued, 0] = steps[np.uint32(batch[bit >> _ONE, 0]), 1] + np.int64(bit & _ONE)
            queue[queued, 1] = 2 * done + 1 + np.int64(bit)
            queued += 1
            splits &= splits - _ONE
        while leaves:
            bit = trailing_zeros(leaves)
            leaf = steps[np.uint32(batch[bit >> _ONE, 0]), 1] + np.int64(bit & _ONE)
            value, cells = steps[np.uint32(leaf), 1], load(at_node, 2 * done + 1 + np.int64(bit))
            store(with_value, value, load(with_value, value) | cells)
            leaves &= leaves - _ONE
        done += len(batch)


@njit(inline="always")
def _meeting(condition: int, subsets: NDArray, conditions: NDArray, bins_present: NDArray) -> Any:
    """Return the mask of the cells that meet a condition."""
    if condition < len(conditions):
        return load(conditions, condition)
    subset = condition - len(conditions)
    layer = subsets[subset, 0]
    cells, bins = no_cells(), subsets[subset, 1] & bins_present[layer]
    while bins:
        cells = cells | load(conditions, layer * np.uint64(BINS) + trailing_zeros(bins))
        bins &= bins - _ONE
    return cells


@lean_kernel
def _add_tree(values: NDArray, with_value: NDArray, tree_bits: NDArray, sum_bits: NDArray) -> None:
    """Add each cell's value to its sum. This empties `with_value` and `tree_bits` again."""
    store(with_value, 0, no_cells())
    used = np.uint64(0)
    for place in range(1, values.size):
        cells, value = load(with_value, place), values[place]
        if has_cells(cells):
            store(with_value, place, no_cells())
            used |= value
            while value:
                bit = trailing_zeros(value)
                store(tree_bits, bit, load(tree_bits, bit) | cells)
                value &= value - _ONE
    carry, position = no_cells(), 0
    while used or has_cells(carry):
        before, added = load(sum_bits, position), load(tree_bits, position)
        store(tree_bits, position, no_cells())
        store(sum_bits, position, before ^ added ^ carry)
        carry = (before & added) | (carry & (before ^ added))
        used >>= _ONE
        position += 1


@lean_kernel
def _unslice(sum_bits: NDArray, sums: NDArray) -> None:
    """Add the sliced sums to `sums`, and empty them."""
    for word in range(WORDS):
        own = sums[64 * word : 64 * word + 64]
        for position in range(len(sum_bits)):
            bits, sum_bits[position, word] = sum_bits[position, word], 0
            for cell in range(own.size):
                own[cell] += np.int64((bits >> np.uint64(cell)) & _ONE) << position
