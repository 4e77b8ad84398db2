"""Distinct places on the sphere that has the same areas as the WGS 84 ellipsoid."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import ArrayLike, NDArray

from fieldfare.errors import InputError

RADIUS_KM = 6371.0071809
GLOBE_KM2 = 4 * np.pi * RADIUS_KM**2
Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

# Points about a centimetre apart are one place, which lets a place be one 64-bit number.
_STEPS = 10_000_000
# The authalic latitude and its inverse, as series in sin 2φ and sin 4φ.
_TO_SPHERE = (-2.239209695834e-3, 2.130860632501e-6)
_FROM_SPHERE = (2.239208996354e-3, 2.883197804860e-6)


class Places(NamedTuple):
    """Distinct points, from south to north."""

    turns: Floats  # longitude, from 0 to 1 eastwards from the antimeridian
    from_pole: Floats  # radians north of the south pole
    vectors: Floats
    total: Floats  # of the vectors; it points at the centroid


def place_keys(longitude: ArrayLike, latitude: ArrayLike) -> Integers:
    """Return a number for each point. Equal places have equal numbers, which rise northwards."""
    x, y = np.asarray(longitude, float), np.asarray(latitude, float)
    if x.ndim != 1 or x.shape != y.shape:
        raise InputError("Give one longitude and one latitude for each record.")
    if len(x) and not (x.min() >= -180 and x.max() <= 180 and y.min() >= -90 and y.max() <= 90):
        raise InputError("Longitudes must be from -180 to 180, and latitudes from -90 to 90.")
    keys = np.rint(x * _STEPS).astype(np.int64) + 180 * _STEPS
    rows = np.rint(y * _STEPS).astype(np.int64) + 90 * _STEPS
    keys[(keys == 360 * _STEPS) | (rows == 0) | (rows == 180 * _STEPS)] = 0
    rows <<= 32
    keys |= rows
    return keys


def places_at(sorted_keys: Integers) -> Places:
    return Places(*_unpack(sorted_keys))


def degrees_of(vectors: Floats) -> Floats:
    """Return rows of longitude and latitude for directions of any length."""
    x, y, z = vectors.T
    latitudes = true_latitude(np.arctan2(z, np.hypot(x, y)))
    return np.column_stack([np.degrees(np.arctan2(y, x)), latitudes])


def true_latitude(radians: Floats) -> Floats:
    """Turn latitudes on the sphere into degrees on the ellipsoid."""
    first, second = _FROM_SPHERE
    return np.degrees(radians + first * np.sin(2 * radians) + second * np.sin(4 * radians))


def latitude_span(sorted_keys: Integers) -> float:
    return ((int(sorted_keys[-1]) >> 32) - (int(sorted_keys[0]) >> 32)) / _STEPS


def longitude_span(places: Places) -> float:
    """Return the degrees of longitude outside the widest gap between places."""
    turns = np.sort(places.turns)
    span = turns[-1] - turns[0]
    return 360 * (span if span <= 0.5 else min(span, 1 - np.diff(turns).max()))


@njit(cache=True, nogil=True)
def dot(a: Floats, b: Floats) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@njit(cache=True, nogil=True)
def _unpack(keys: Integers) -> tuple[Floats, Floats, Floats, Floats]:
    turns, from_pole, vectors = np.empty(len(keys)), np.empty(len(keys)), np.empty((len(keys), 3))
    total, count = np.zeros(3), 0
    for index in range(len(keys)):
        if index and keys[index] == keys[index - 1]:
            continue
        turns[count] = (keys[index] & 0xFFFFFFFF) / (360 * _STEPS)
        longitude = (turns[count] - 0.5) * 2 * np.pi
        latitude = ((keys[index] >> 32) / (180 * _STEPS) - 0.5) * np.pi
        sine, cosine = np.sin(2 * latitude), np.cos(2 * latitude)
        latitude += sine * (_TO_SPHERE[0] + 2 * _TO_SPHERE[1] * cosine)
        from_pole[count] = latitude + np.pi / 2
        vectors[count, 0] = np.cos(latitude) * np.cos(longitude)
        vectors[count, 1] = np.cos(latitude) * np.sin(longitude)
        vectors[count, 2] = np.sin(latitude)
        for axis in range(3):
            total[axis] += vectors[count, axis]
        count += 1
    return turns[:count], from_pole[:count], vectors[:count], total
