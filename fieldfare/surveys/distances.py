"""The nearest of many places. Each row of an array of places is a longitude and a latitude."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from fieldfare.cleaning.sphere import EARTH_RADIUS_KM, Points, directions

PLACE = ["longitude", "latitude"]


def nearest(places: Points, targets: Points) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
    """Return the km to each place's nearest target, or infinity if there is none, and its row."""
    if not len(targets):
        return np.full(len(places), np.inf), np.zeros(len(places), np.intp)
    chords, rows = KDTree(directions(targets), balanced_tree=False).query(directions(places))
    return 2 * EARTH_RADIUS_KM * np.arcsin(np.minimum(chords / 2, 1)), rows
