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
kernel = njit(cache=True, nogil=True, error_model="numpy", no_cfunc_wrapper=True)  # type: ignore[call-overload]
# For what only kernels call. With no way in from Python, it compiles sooner.
subkernel = njit(error_model="numpy", no_cfunc_wrapper=True, no_cpython_wrapper=True)  # type: ignore[call-overload]

# Points about a centimetre apart are one place, which lets a place be one 64-bit number.
_STEPS = 10_000_000
_ANGLES, _TABLE_STEP = np.linspace(-np.pi, np.pi, 1025, retstep=True)
_SINES, _COSINES = np.sin(_ANGLES), np.cos(_ANGLES)
# The authalic latitude and its inverse, as series in sin 2φ and sin 4φ.
_TO_SPHERE = (-2.239209695834e-3, 2.130860632501e-6)
_FROM_SPHERE = (2.239208996354e-3, 2.883197804860e-6)


class Places(NamedTuple):
    """Distinct points, from south to north."""

    turns: Floats  # longitude, from 0 to 1 eastwards from the antimeridian
    from_pole: Floats  # radians north of the south pole
    vectors: Floats
    mean: Floats  # the direction of the centroid, or zero if the places balance


def place_keys(longitude: ArrayLike, latitude: ArrayLike) -> Integers:
    """Return a number for each point. Equal places have equal numbers, which rise northwards."""
    x, y = np.asarray(longitude, float), np.asarray(latitude, float)
    if x.ndim != 1 or x.shape != y.shape:
        raise InputError("Give one longitude and one latitude for each record.")
    keys = np.empty(len(x), np.int64)
    if not _pack(_fixed(x), _fixed(y), keys):
        raise InputError("Longitudes must be from -180 to 180, and latitudes from -90 to 90.")
    return keys


def degrees_of(vectors: Floats) -> Floats:
    """Return rows of longitude and latitude for directions of any length."""
    x, y, z = vectors.T
    latitudes = true_latitude(np.arctan2(z, np.hypot(x, y)))
    return np.column_stack([np.degrees(np.arctan2(y, x)), latitudes])


def true_latitude(radians: Floats) -> Floats:
    """Turn latitudes on the sphere into degrees on the ellipsoid."""
    first, second = _FROM_SPHERE
    return np.degrees(radians + first * np.sin(2 * radians) + second * np.sin(4 * radians))


@subkernel
def latitude_span(sorted_keys: Integers) -> float:
    return ((sorted_keys[-1] >> 32) - (sorted_keys[0] >> 32)) / _STEPS


@subkernel
def longitude_span(places: Places) -> float:
    """Return the degrees of longitude outside the widest gap between places."""
    west, east = 1.0, 0.0
    for turn in places.turns:
        west, east = min(west, turn), max(east, turn)
    span = east - west
    if span > 0.5:
        # With more sectors than places, the widest gap is never inside one.
        sectors = len(places.turns) + 1
        # `firsts` are measured back from the end of the turn, so that 0 means an empty sector.
        firsts, lasts, reached = np.zeros(sectors), np.zeros(sectors), west
        for turn in places.turns:
            sector = int(turn * sectors)
            firsts[sector] = max(firsts[sector], 1 - turn)
            lasts[sector] = max(lasts[sector], turn)
        for sector in range(sectors):
            if firsts[sector]:
                span, reached = min(span, firsts[sector] + reached), lasts[sector]
    return 360 * span


@subkernel
def dot(a: Floats, b: Floats) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def _fixed(values: Floats) -> Floats:
    """Return the one kind of array that `_pack` is compiled for."""
    view = np.ascontiguousarray(values).view()
    view.flags.writeable = False
    return view


@kernel
def _pack(x: Floats, y: Floats, keys: Integers) -> bool:
    for index in range(len(x)):
        if not (abs(x[index]) <= 180 and abs(y[index]) <= 90):
            return False
        column = int(np.rint(x[index] * _STEPS)) + 180 * _STEPS
        row = int(np.rint(y[index] * _STEPS)) + 90 * _STEPS
        is_seam = column == 360 * _STEPS or row == 0 or row == 180 * _STEPS
        keys[index] = row << 32 | (0 if is_seam else column)
    return True


@kernel
def places_at(keys: Integers) -> Places:
    """Return the distinct places of sorted keys."""
    turns, from_pole, vectors = np.empty(len(keys)), np.empty(len(keys)), np.empty((len(keys), 3))
    total, count = np.zeros(3), 0
    for index in range(len(keys)):
        if index and keys[index] == keys[index - 1]:
            continue
        turns[count] = (keys[index] & 0xFFFFFFFF) / (360 * _STEPS)
        longitude = (turns[count] - 0.5) * 2 * np.pi
        latitude = ((keys[index] >> 32) / (180 * _STEPS) - 0.5) * np.pi
        sine, cosine = _sine_and_cosine(latitude)
        shift = 2 * sine * cosine * (_TO_SPHERE[0] + 2 * _TO_SPHERE[1] * (1 - 2 * sine * sine))
        from_pole[count] = latitude + shift + np.pi / 2
        vectors[count, 2], from_axis = _turned(sine, cosine, shift)
        sine, cosine = _sine_and_cosine(longitude)
        vectors[count, 0], vectors[count, 1] = from_axis * cosine, from_axis * sine
        for axis in range(3):
            total[axis] += vectors[count, axis]
        count += 1
    length = max(np.sqrt(dot(total, total)), 1e-300)
    for axis in range(3):
        total[axis] /= length
    return Places(turns[:count], from_pole[:count], vectors[:count], total)


@subkernel
def _sine_and_cosine(angle: float) -> tuple[float, float]:
    """Look up the nearest angle from -π to π, which is quicker than libm."""
    row = int((angle + np.pi) * (1 / _TABLE_STEP) + 0.5)
    return _turned(_SINES[row], _COSINES[row], angle - _ANGLES[row])


@subkernel
def _turned(sine: float, cosine: float, small: float) -> tuple[float, float]:
    square = small * small
    by_sine = small * (1 - square * (1 / 6 - square * (1 / 120)))
    by_cosine = 1 - square * (0.5 - square * (1 / 24))
    return sine * by_cosine + cosine * by_sine, cosine * by_cosine - sine * by_sine
