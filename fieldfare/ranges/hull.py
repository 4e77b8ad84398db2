"""The smallest convex polygon on the globe that holds every place."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from fieldfare.ranges.globe import (
    GLOBE_KM2,
    RADIUS_KM,
    Floats,
    Integers,
    Places,
    dot,
    kernel,
    subkernel,
)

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
    """The mean is nearly always a centre to work from. If not, a smallest cap grows to find one."""
    vectors, centre, rim = places.vectors, places.mean, list[int]()
    while not is_centre(vectors, centre):
        outside = _farthest(vectors, centre)
        if not (cap := _smallest_cap(vectors, rim, outside)):
            on_one_circle = np.linalg.eigvalsh(vectors.T @ vectors)[0] < _ROUNDING * len(vectors)
            return Hull(np.array([*rim, outside]), 0.0 if on_one_circle else GLOBE_KM2, True)
        centre, rim = cap
    corners, km2 = hull_about(vectors, centre)
    return Hull(corners, km2, False)


@kernel
def is_centre(vectors: Floats, direction: Floats) -> bool:
    """Say whether the hemisphere about this direction holds every place."""
    return dot(vectors[_farthest(vectors, direction)], direction) > _RIM / 2


@kernel
def hull_about(vectors: Floats, centre: Floats) -> tuple[Integers, float]:
    """Return the corners and the area in km²."""
    if len(vectors) == 1:
        return np.zeros(1, np.int64), 0.0
    corners = _quickhull(_gnomonic(vectors, centre))
    return corners, _area(vectors, corners) * RADIUS_KM**2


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


@kernel
def _farthest(vectors: Floats, direction: Floats) -> int:
    x, y, z, farthest, least = direction[0], direction[1], direction[2], 0, np.inf
    for index in range(len(vectors)):
        cosine = vectors[index, 0] * x + vectors[index, 1] * y + vectors[index, 2] * z
        if cosine < least:
            farthest, least = index, cosine
    return farthest


@subkernel
def _gnomonic(vectors: Floats, centre: Floats) -> Floats:
    """Project so that great circles are straight."""
    longitude = np.arctan2(centre[1], centre[0])
    sine, cosine = np.sin(longitude), np.cos(longitude)
    plane = np.empty((len(vectors), 2))
    for index in range(len(vectors)):
        x, y, z = vectors[index, 0], vectors[index, 1], vectors[index, 2]
        depth = x * centre[0] + y * centre[1] + z * centre[2]
        north = z * (centre[0] * cosine + centre[1] * sine) - centre[2] * (x * cosine + y * sine)
        plane[index, 0] = (y * cosine - x * sine) / depth
        plane[index, 1] = north / depth
    return plane


@subkernel
def _quickhull(plane: Floats) -> Integers:
    """Return the corners, clockwise (Eddy 1977)."""
    size, west, east = len(plane), 0, 0
    outside, corners = np.empty(size, np.int64), np.empty(size + 1, np.int64)
    for index in range(size):
        outside[index] = index
        if (plane[index, 0], plane[index, 1]) < (plane[west, 0], plane[west, 1]):
            west = index
        if (plane[index, 0], plane[index, 1]) > (plane[east, 0], plane[east, 1]):
            east = index
    # Each is an edge, with the run of `outside` that lies to its left and the farthest of those.
    edges, count = [(west, west, 0, size, east)], 0
    while edges:
        a, b, start, end, apex = edges.pop()
        if start == end:
            corners[count], count = a, count + 1
            continue
        middle, first = _gather_left(plane, outside, start, end, a, apex)
        last, second = _gather_left(plane, outside, middle, end, apex, b)
        edges.append((apex, b, middle, last, second))
        edges.append((a, apex, start, middle, first))
    return corners[:count]


@subkernel
def _gather_left(
    plane: Floats, outside: Integers, start: int, end: int, a: int, b: int
) -> tuple[int, int]:
    """Move the points left of a line to the start of a run. Return their end, and the farthest."""
    x, y = plane[a, 0], plane[a, 1]
    dx, dy, apex, most = plane[b, 0] - x, plane[b, 1] - y, a, 0.0
    for position in range(start, end):
        index = outside[position]
        left = dx * (plane[index, 1] - y) - dy * (plane[index, 0] - x)
        # Without a branch, which would be guessed wrong half the time.
        outside[position], outside[start] = outside[start], index
        start += left > 0
        if left > most:
            apex, most = index, left
    return start, apex


@subkernel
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


@kernel
def greatest_distance_km(vectors: Floats, corners: Integers) -> float:
    """Exact up to 10,000 km. Beyond it the farthest pair need not be corners, and may be missed."""
    end, least = corners[0], np.inf
    compared = corners[:: len(corners) // _MOST_CORNERS_COMPARED + 1]
    for first in compared:
        for second in compared:
            cosine = dot(vectors[first], vectors[second])
            if cosine < least:
                end, least = first, cosine
    start = end
    for _ in range(1 if least > 0 else 4):
        start, end = end, _farthest(vectors, vectors[end])
    squared = 0.0
    for axis in range(3):
        squared += (vectors[start, axis] - vectors[end, axis]) ** 2
    return 2 * RADIUS_KM * np.arcsin(min(np.sqrt(squared) / 2, 1.0))
