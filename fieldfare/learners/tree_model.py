"""A sum of decision trees: the fitted form of boosted trees and the forest."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from fieldfare.learners.links import inverse_link
from fieldfare.learners.tree_sums import TreePlan, tree_sums

LEAF = -1
# Leaves hold whole multiples of this. Their sums are exact, so the order of adding cannot matter.
LEAF_UNIT = 2.0**-20
NODE = np.dtype(
    [
        ("left_bins", "<u8"),  # bit b is set if bin b goes to the left child
        ("layer", "<i4"),  # or LEAF
        ("payload", "<i4"),  # the left child, which the right one follows; for a leaf, its value
    ],
    align=True,
)


@dataclass(frozen=True)
class TreeModel:
    form: ClassVar[str] = "trees"

    nodes: NDArray[np.void]
    roots: NDArray[np.int64]
    edges: NDArray[np.float32]
    categorical: NDArray[np.bool_]
    link: str

    def predict(self, layers: NDArray[np.float32]) -> NDArray[np.float32]:
        """Return the suitability of each column of a (layers, cells) array with no gaps.

        It is quickest when neighbouring columns are alike. Their order never changes a value.
        """
        sums = tree_sums(self._plan, layers, self.edges, self.categorical)
        return inverse_link(self.link, sums * LEAF_UNIT)

    @cached_property
    def _plan(self) -> TreePlan:
        return TreePlan.of(self.nodes, self.nodes["layer"] == LEAF, self.roots, self.categorical)
