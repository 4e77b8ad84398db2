"""Places that lie far from the rest of their taxon's, and the slips that would explain them."""

import numpy as np
from numpy.typing import NDArray

from fieldfare.cleaning.levels import Flag
from fieldfare.cleaning.sphere import EARTH_RADIUS_KM, Mask, Points, directions, near

FEWEST_PLACES = 7
QUARTILE_RANGES = 5
LANDMARKS = 100
# Nearer than this, a place is among the others, however tightly they cluster.
NEIGHBOURHOOD_KM = 100
_PLACES_AT_ONCE = 10_000


def outliers(places: Points) -> Mask:
    """Judge one taxon's distinct, sorted places by their mean distance to the others.

    Evenly spaced landmarks stand for the others, so that the work grows only with their number.
    """
    if len(places) < FEWEST_PLACES:
        return np.zeros(len(places), bool)
    vectors = directions(places)
    count = min(len(places), LANDMARKS)
    landmarks = vectors[((np.arange(count) + 0.5) * len(places) / count).astype(int)].T
    parts = np.split(vectors, range(_PLACES_AT_ONCE, len(places), _PLACES_AT_ONCE))
    angles = [np.arccos((part @ landmarks).clip(-1, 1)).sum(axis=1) for part in parts]
    km = np.concatenate(angles) * EARTH_RADIUS_KM / (count - 1)
    low, high = np.quantile(km, [0.25, 0.75])
    return km > max(high + QUARTILE_RANGES * (high - low), NEIGHBOURHOOD_KM)


def slips(places: Points, doubted: Mask) -> NDArray[np.int32]:
    """Flag the doubted places of one taxon that a swap or a sign would put among its sound ones."""
    flags = np.zeros(len(places), np.int32)
    if doubted.all() or not doubted.any():
        return flags
    given = places[doubted]
    swapped = np.where(np.abs(given[:, :1]) <= 90, given[:, ::-1], given)
    tries = np.concatenate([given, swapped, given * (-1, 1), given * (1, -1), -given])
    fits = near(directions(tries), directions(places[~doubted]), NEIGHBOURHOOD_KM).reshape(5, -1)
    found = fits[1] * Flag.SWAPPED.value | fits[2:].any(axis=0) * Flag.SIGN_FLIPPED.value
    flags[doubted] = np.where(fits[0], 0, found)
    return flags
