"""Decision trees as plain arrays: one readable tree, or a forest with out-of-bag scores."""

from dataclasses import dataclass

import numpy as np
from numba import njit
from numpy.typing import NDArray

from fieldfare.threat.preparation import Features

LEAF = -1
_FEWEST_IN_LEAF = 7  # as in rpart


@dataclass(frozen=True)
class Trees:
    """A row goes to `left` if its value is at most the threshold, and to the next node if not."""

    roots: NDArray[np.int64]
    feature: NDArray[np.int32]  # or LEAF
    threshold: NDArray[np.float32]
    left: NDArray[np.int32]
    share: NDArray[np.float32]  # of the node's training taxa that are threatened
    size: NDArray[np.int32]
    # A node with fewer taxa acts as a leaf, so one forest serves every value that is tried.
    fewest_to_split: int = 2

    def scores(self, features: Features) -> NDArray[np.float64]:
        values = features.values
        feature = np.where(self.size < self.fewest_to_split, np.int32(LEAF), self.feature)
        return _mean_share(self.roots, feature, self.threshold, self.left, self.share, values)


def fit_tree(
    values: NDArray[np.float32],
    threatened: NDArray[np.bool_],
    columns: NDArray[np.intp],
    *,
    splits: int,
    balanced: bool,
) -> Trees:
    """Make the best splits first, on these columns."""
    from sklearn.tree import DecisionTreeClassifier

    fitted = DecisionTreeClassifier(
        max_leaf_nodes=splits + 1,
        min_samples_leaf=max(min(_FEWEST_IN_LEAF, len(values) // 8), 1),
        class_weight="balanced" if balanced else None,
        random_state=0,
    ).fit(values[:, columns], threatened)
    tree, passes = fitted.tree_, fitted.decision_path(values[:, columns])
    # One imagined taxon of the average kind keeps a pure leaf from claiming certainty.
    share = (passes.T @ threatened.astype(float) + threatened.mean()) / (tree.n_node_samples + 1)
    return Trees(
        np.zeros(1, np.int64),
        np.where(tree.feature < 0, LEAF, columns[tree.feature.clip(0)]).astype(np.int32),
        tree.threshold.astype(np.float32),
        tree.children_left.astype(np.int32),  # best-first growth puts the right child next to it
        share.astype(np.float32),
        tree.n_node_samples.astype(np.int32),
    )


@njit(cache=True, nogil=True)
def _mean_share(
    roots: NDArray,
    feature: NDArray,
    threshold: NDArray,
    left: NDArray,
    share: NDArray,
    values: NDArray,
) -> NDArray:
    sums = np.zeros(len(values))
    for root in roots:
        for row in range(len(values)):
            node = np.uint64(root)
            while feature[node] != LEAF:
                goes_right = values[row, np.uint64(feature[node])] > threshold[node]
                node = np.uint64(left[node] + goes_right)
            sums[row] += share[node]
    return sums / len(roots)
