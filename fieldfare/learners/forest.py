"""A random forest whose trees each see as many background rows as presences."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fieldfare.learners.base import Learner, Sample
from fieldfare.learners.tree_growth import TreeGrower, TreeShape
from fieldfare.learners.tree_model import TreeModel


class BalancedForest(Learner):
    """Each tree draws, with replacement, as many rows of each class as the smaller class has.

    A prediction is the mean over trees of the share of presences in the leaf. With `out_of_bag`,
    `out_of_bag_` holds each training row's prediction by the trees that did not draw it.
    """

    def __init__(
        self,
        *,
        categorical: Sequence[int] = (),
        trees: int = 300,
        min_leaf_rows: int = 3,
        max_depth: int = 60,
        layers_per_split: int | None = None,
        out_of_bag: bool = True,
        random_state: int = 0,
    ) -> None:
        self.categorical = categorical
        self.trees = trees
        self.min_leaf_rows = min_leaf_rows
        self.max_depth = max_depth
        self.layers_per_split = layers_per_split
        self.out_of_bag = out_of_bag
        self.random_state = random_state

    def _fit(self, sample: Sample) -> TreeModel:
        rng = np.random.default_rng(self.random_state)
        shape = TreeShape(
            max_depth=self.max_depth,
            min_leaf_weight=self.min_leaf_rows,
            layers_per_split=self.layers_per_split or math.isqrt(len(sample.layers)),
            ridge=0.0,
            leaf_scale=1 / self.trees,
        )
        grower = TreeGrower(sample, shape)
        rows = sample.presence.size
        classes = [np.flatnonzero(sample.presence), np.flatnonzero(~sample.presence)]
        draws = min(members.size for members in classes)
        twins = _twins(sample) if self.out_of_bag else None
        sums, counts = np.zeros(rows), np.zeros(rows)
        for _ in range(self.trees):
            drawn = np.concatenate([c[rng.integers(c.size, size=draws)] for c in classes])
            weights = np.bincount(drawn, minlength=rows).astype(np.float64)
            grower.grow(weights * sample.presence, weights, rng)
            if twins is not None:
                unseen = (weights == 0) & (weights[twins] == 0)
                sums += unseen * grower.last_tree_values()
                counts += unseen
        if self.out_of_bag:
            means = np.divide(sums * self.trees, counts, out=np.full(rows, 0.5), where=counts > 0)
            self.out_of_bag_ = means[np.argsort(sample.input_rows)]
        return grower.model("identity")


def _twins(sample: Sample) -> NDArray[np.intp]:
    """Return, for each row, the row of the other class at the same site, or the row itself.

    A presence's cell is often in the background too. A tree that drew either row has seen both.
    """
    presences, background = np.flatnonzero(sample.presence), np.flatnonzero(~sample.presence)
    _, in_presences, in_background = np.intersect1d(
        sample.fingerprints[presences], sample.fingerprints[background], return_indices=True
    )
    twins = np.arange(sample.presence.size)
    twins[presences[in_presences]] = background[in_background]
    twins[background[in_background]] = presences[in_presences]
    return twins
