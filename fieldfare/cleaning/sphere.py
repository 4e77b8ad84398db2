"""Distances on the globe, between arrays whose rows are a longitude and a latitude."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

EARTH_RADIUS_KM = 6371.0088
Points = NDArray[np.float64]
Mask = NDArray[np.bool_]


def directions(points: Points) -> NDArray[np.float64]:
    """Return unit vectors, for which neither the poles nor the antimeridian are special."""
    x, y = np.radians(points).T
    return np.column_stack([np.cos(y) * np.cos(x), np.cos(y) * np.sin(x), np.sin(y)])


def near(vectors: NDArray[np.float64], targets: NDArray[np.float64], km: float) -> Mask:
    """Say which of these directions lie within `km` of any target."""
    chord = 2 * np.sin(km / EARTH_RADIUS_KM / 2)
    tree = KDTree(targets, balanced_tree=False)
    return np.isfinite(tree.query(vectors, distance_upper_bound=chord)[0])
