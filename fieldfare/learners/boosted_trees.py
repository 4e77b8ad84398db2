"""Stochastic gradient boosting of small trees, on the Bernoulli loss."""

import math
from collections.abc import Sequence

import numpy as np

from fieldfare.learners.base import Learner, Sample
from fieldfare.learners.tree_growth import TreeGrower, TreeShape
from fieldfare.learners.tree_model import TreeModel


class BoostedTrees(Learner):
    """The background weighs as much as the presences, and each presence weighs 1.

    Each tree sees `bag_fraction` of the rows, and each split `layer_fraction` of the layers.
    `min_leaf_weight` and `ridge` are in units of the loss's curvature, at most 0.25 a presence.
    """

    def __init__(
        self,
        *,
        categorical: Sequence[int] = (),
        trees: int = 200,
        learning_rate: float = 0.06,
        max_depth: int = 4,
        min_leaf_weight: float = 1.0,
        ridge: float = 2.0,
        bag_fraction: float = 0.5,
        layer_fraction: float = 0.5,
        random_state: int = 0,
    ) -> None:
        self.categorical = categorical
        self.trees = trees
        self.learning_rate = learning_rate
        self.max_depth = max_depth
        self.min_leaf_weight = min_leaf_weight
        self.ridge = ridge
        self.bag_fraction = bag_fraction
        self.layer_fraction = layer_fraction
        self.random_state = random_state

    def _fit(self, sample: Sample) -> TreeModel:
        rng = np.random.default_rng(self.random_state)
        shape = TreeShape(
            max_depth=self.max_depth,
            min_leaf_weight=self.min_leaf_weight,
            layers_per_split=math.ceil(self.layer_fraction * len(sample.layers)),
            ridge=self.ridge,
            leaf_scale=self.learning_rate,
        )
        grower = TreeGrower(sample, shape)
        weights, presence = sample.weights(), sample.presence.astype(np.float64)
        log_odds = np.zeros(weights.size)
        for _ in range(self.trees):
            bagged = weights * (rng.random(weights.size) < self.bag_fraction)
            chance = 1 / (1 + np.exp(-log_odds))
            grower.grow(bagged * (presence - chance), bagged * chance * (1 - chance), rng)
            log_odds += grower.last_tree_values()
        return grower.model("logit")
