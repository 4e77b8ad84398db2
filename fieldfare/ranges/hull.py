"""The smallest convex polygon on the globe that holds every place."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
import shapely
from numba import njit

from fieldfare.ranges.globe import GLOBE_KM2, RADIUS_KM, Floats, Integers, Places, dot

# A place nearer than this to a hemisphere's rim, in radians, is not inside it.
_RIM = 1e-6
_ROUNDING = 1e-12
_MOST_CORNERS_COMPARED = 2000


class Hull(NamedTuple):
    """If no hemisphere holds the places, their hull is the whole globe and has no outline.

    Its `corners` are then a few places that between them leave no hemisphere empty.
    """

    corners: Integers  # positions among the places, clockwise round the outline
    km2: float
    beyond_hemisphere: bool


def hull_of(places: Places) -> Hull:
    vectors = places.vectors
    if len(vectors) < 3:
        return Hull(np.arange(len(vectors)), 0.0, False)
    centre, rim = _hemisphere(vectors, places.total)
    if centre is None:
        on_one_circle = np.linalg.eigvalsh(vectors.T @ vectors)[0] < _ROUNDING * len(vectors)
        return Hull(np.array(rim), 0.0 if on_one_circle else GLOBE_KM2, True)
    outline = shapely.convex_hull(shapely.linestrings(_gnomonic(vectors, centre)))
    corners = shapely.get_coordinates(outline, include_z=True)[:, 2].astype(np.int64)
    if len(corners) > 2:
        corners = corners[:-1]
    return Hull(corners, _area(vectors, corners) * RADIUS_KM**2, False)


def greatest_distance_km(vectors: Floats, hull: Hull) -> float:
    """Exact up to 10,000 km. Beyond it the farthest pair need not be corners, and may be missed."""
    corners = np.ascontiguousarray(hull.corners[:: len(hull.corners) // _MOST_CORNERS_COMPARED + 1])
    return _greatest_angle(vectors, corners) * RADIUS_KM


def _hemisphere(vectors: Floats, total: Floats) -> tuple[Floats | None, list[int]]:
    """Return the centre of a hemisphere that holds every place, or the places that allow none.

    The mean nearly always serves. Otherwise a smallest cap grows until it holds them all.
    """
    centre, rim = total / max(np.sqrt(dot(total, total)), _ROUNDING), []
    while True:
        outside = _farthest(vectors, centre)
        if dot(vectors[outside], centre) > _RIM / 2:
            return centre, rim
        cap = _smallest_cap(vectors, rim, outside)
        if cap is None:
            return None, [*rim, outside]
        centre, rim = cap


def _smallest_cap(vectors: Floats, rim: list[int], new: int) -> tuple[Floats, list[int]] | None:
    """Return the centre and rim of the smallest cap that holds an old rim and a new place."""
    held = vectors[[*rim, new]]
    for size in range(3):
        for kept in combinations(rim, size):
            on_rim = vectors[[*kept, new]]
            # The point of their plane that is nearest the Earth's centre.
            sides = (on_rim[:-1] - on_rim[-1]).T
            weights = np.linalg.lstsq(sides, -on_rim[-1])[0]
            foot = on_rim[-1] + sides @ weights
            height = np.sqrt(foot @ foot)
            between = (weights >= 0).all() and weights.sum() <= 1
            if between and height > _RIM and (held @ foot).min() / height > height - _RIM / 4:
                return foot / height, [*kept, new]
    return None


@njit(cache=True, nogil=True)
def _farthest(vectors: Floats, direction: Floats) -> int:
    farthest, least = 0, np.inf
    for index in range(len(vectors)):
        cosine = dot(vectors[index], direction)
        if cosine < least:
            farthest, least = index, cosine
    return farthest


@njit(cache=True, nogil=True)
def _gnomonic(vectors: Floats, centre: Floats) -> Floats:
    """Project so that great circles are straight. The third column numbers the places."""
    longitude = np.arctan2(centre[1], centre[0])
    sine, cosine = np.sin(longitude), np.cos(longitude)
    plane = np.empty((len(vectors), 3))
    for index in range(len(vectors)):
        x, y, z = vectors[index, 0], vectors[index, 1], vectors[index, 2]
        depth = dot(vectors[index], centre)
        north = z * (centre[0] * cosine + centre[1] * sine) - centre[2] * (x * cosine + y * sine)
        plane[index, 0] = (y * cosine - x * sine) / depth
        plane[index, 1] = north / depth
        plane[index, 2] = index
    return plane


@njit(cache=True, nogil=True)
def _area(vectors: Floats, corners: Integers) -> float:
    """Sum a fan of spherical triangles, in steradians (Van Oosterom and Strackee 1983)."""
    a, total = vectors[corners[0]], 0.0
    for index in range(1, len(corners) - 1):
        b, c = vectors[corners[index]], vectors[corners[index + 1]]
        volume = 0.0
        for i in range(3):
            j, k = (i + 1) % 3, (i + 2) % 3
            volume += a[i] * ((b[j] - a[j]) * (c[k] - a[k]) - (b[k] - a[k]) * (c[j] - a[j]))
        total += 2 * np.arctan2(abs(volume), 1 + dot(a, b) + dot(b, c) + dot(c, a))
    return total


@njit(cache=True, nogil=True)
def _greatest_angle(vectors: Floats, corners: Integers) -> float:
    end, least = corners[0], np.inf
    for first in corners:
        for second in corners:
            cosine = dot(vectors[first], vectors[second])
            if cosine < least:
                end, least = first, cosine
    start = end
    for _ in range(3):
        start, end = end, _farthest(vectors, vectors[end])
    squared = 0.0
    for axis in range(3):
        squared += (vectors[start, axis] - vectors[end, axis]) ** 2
    return 2 * np.arcsin(min(np.sqrt(squared) / 2, 1.0))
