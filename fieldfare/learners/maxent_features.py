"""Maxent's features and their penalties, with the defaults of R's maxnet."""

import math

import numpy as np
from numpy.typing import NDArray

from fieldfare.learners.base import Sample
from fieldfare.learners.hinges import Hinges
from fieldfare.learners.term_model import (
    CLASS,
    HINGE_DOWN,
    HINGE_UP,
    LINEAR,
    PRODUCT,
    join_terms,
    make_terms,
    term_values,
)

_KNOTS = 50
HINGE_CONSTANT = 0.5
RANGE_SHARE = 0.001
# Penalty constants: (numbers of presences, the constant at each).
LINEAR_CONSTANTS = ([0, 10, 30, 100], [1.0, 1.0, 0.2, 0.05])
QUADRATIC_CONSTANTS = ([0, 10, 17, 30, 100], [1.3, 0.8, 0.5, 0.25, 0.05])
_PRODUCT_CONSTANTS = ([0, 10, 17, 30, 100], [2.6, 1.6, 0.9, 0.55, 0.05])
CLASS_CONSTANTS = ([0, 10, 17], [0.65, 0.5, 0.25])


def default_feature_classes(presences: int) -> str:
    """Return the initials of linear, quadratic, hinge and product, as the sample allows."""
    return "lqhp"[: 1 + sum(presences >= needed for needed in (10, 15, 80))]


class Features:
    """Every candidate term, in the order: those held as a matrix, rising hinges, falling hinges.

    maxnet scales each hinge to 0..1. Here the hinge keeps its units and its penalty is scaled
    instead, which is the same model.
    """

    def __init__(self, sample: Sample, layers: NDArray[np.float32], classes: str) -> None:
        """`layers` holds the sample's rows, and then any presences added to the background."""
        self.layers = layers
        self._presences = np.ascontiguousarray(sample.layers[:, sample.presence])
        plain, constants = self._plain_terms(sample, classes)
        self._plain_values = term_values(plain, layers)
        plain["low"], plain["high"] = self._plain_values.min(axis=1), self._plain_values.max(axis=1)
        plain_penalties = np.maximum(
            constants * self._spread(plain) / math.sqrt(self._presences.shape[1]),
            RANGE_SHARE * (plain["high"] - plain["low"]),
        )

        hinged = sample.continuous_layers if "h" in classes else np.empty(0, dtype=np.intp)
        values = layers[hinged].astype(np.float64)
        knots = [np.linspace(row.min(), row.max(), _KNOTS) for row in values]
        self._hinges = Hinges(values, knots)
        hinges = [
            make_terms(kind, layer, row)
            for kind in (HINGE_UP, HINGE_DOWN)
            for layer, row in zip(hinged, knots, strict=True)
        ]
        self.terms = join_terms([plain, *hinges])
        penalties = np.concatenate([plain_penalties, *map(self._hinge_penalties, hinges)])
        # Only a feature that is constant has no penalty, and it must never enter.
        self.penalties = np.where(penalties > 0, penalties, np.inf)

    def dot(self, vector: NDArray[np.float64]) -> NDArray[np.float64]:
        """Return every feature's inner product with a vector over the rows."""
        hinges = self._hinges
        rising = hinges.dot(vector)
        linear = (hinges.layers @ vector)[hinges.layer_of_knot] - hinges.knots * vector.sum()
        return np.concatenate([self._plain_values @ vector, rising, rising - linear])

    def peaks(self, merit: NDArray[np.float64]) -> NDArray[np.bool_]:
        """Mark all features but the hinges with a better neighbour, which they nearly repeat."""
        first_hinge = len(self._plain_values)
        by_knot = np.pad(merit[first_hinge:].reshape(-1, _KNOTS), ((0, 0), (1, 1)))
        is_peak = by_knot[:, 1:-1] >= np.maximum(by_knot[:, :-2], by_knot[:, 2:])
        return np.concatenate([np.ones(first_hinge, dtype=bool), is_peak.ravel()])

    def _plain_terms(self, sample: Sample, classes: str) -> tuple[NDArray[np.void], NDArray]:
        continuous = sample.continuous_layers
        parts, table = [], LINEAR_CONSTANTS
        if "l" in classes:
            parts.append(make_terms(LINEAR, continuous))
        if "q" in classes:
            parts.append(make_terms(PRODUCT, continuous, other_layer=continuous))
            table = QUADRATIC_CONSTANTS
        if "p" in classes and continuous.size > 1:
            first, second = np.triu_indices(continuous.size, k=1)
            parts.append(make_terms(PRODUCT, continuous[first], other_layer=continuous[second]))
            table = _PRODUCT_CONSTANTS
        parts += [make_terms(CLASS, j, sample.classes(j)) for j in sample.categorical_layers]
        terms, count = join_terms(parts), self._presences.shape[1]
        return terms, np.where(
            terms["kind"] == CLASS, np.interp(count, *CLASS_CONSTANTS), np.interp(count, *table)
        )

    def _hinge_penalties(self, terms: NDArray[np.void]) -> NDArray[np.float64]:
        knots, root = terms["knot"], math.sqrt(self._presences.shape[1])
        ranges = knots[-1] - knots if terms["kind"][0] == HINGE_UP else knots - knots[0]
        spread = np.maximum(self._spread(terms), ranges / root)
        return np.maximum(HINGE_CONSTANT * spread / root, RANGE_SHARE * ranges)

    def _spread(self, terms: NDArray[np.void]) -> NDArray[np.float64]:
        """Return each term's standard deviation over the presences."""
        values = term_values(terms, self._presences)
        return values.std(axis=1, ddof=min(1, values.shape[1] - 1))
