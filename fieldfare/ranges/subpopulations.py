"""Groups of places whose 5 km circles touch."""

from functools import cache

import numpy as np

from fieldfare.ranges.globe import RADIUS_KM, Floats, Integers, Places, subkernel
from fieldfare.ranges.grid import cells_of, grid_of

RADIUS_OF_CIRCLES_KM = 5.0
_LINK = 2 * RADIUS_OF_CIRCLES_KM / RADIUS_KM
_CHORD_SQUARED = (2 * np.sin(_LINK / 2)) ** 2
_FEW_PAIRS = 256


@cache
def link_grid() -> tuple[Integers, Floats]:
    """Return each ring's cells, and how far east or west a link from it can go, in turns."""
    # All places in a cell this small are linked, so it is the cells that are joined.
    grid = grid_of(RADIUS_OF_CIRCLES_KM, 0)
    cosines = np.cos(grid.edges)
    sines = np.sin(_LINK) / np.minimum(cosines[:-1], cosines[1:])
    return grid.columns, np.where(sines < 1, np.arcsin(np.minimum(sines, 1)) / (2 * np.pi), 0.5)


@subkernel
def count_subpopulations(places: Places, columns: Integers, reaches: Floats) -> int:
    by_cell = cells_of(places, RADIUS_OF_CIRCLES_KM, 0.0, columns)
    size, vectors = len(by_cell), places.vectors
    for index in range(size):
        by_cell[index] = by_cell[index] << 32 | index
    for lowest_bit in (32, 48):
        by_cell = _sorted_by_16_bits(by_cell, lowest_bit)
    cells, starts = np.empty(size, np.int64), np.empty(size + 1, np.int64)
    parents, points, count = np.empty(size, np.int64), np.empty((size, 3)), 0
    for index in range(size):
        for axis in range(3):
            points[index, axis] = vectors[by_cell[index] & 0xFFFFFFFF, axis]
        if not count or by_cell[index] >> 32 != cells[count - 1]:
            cells[count], starts[count], parents[count] = by_cell[index] >> 32, index, count
            count += 1
    starts[count] = size

    # With a plain 0, each function that is given it would be compiled twice.
    groups, pending, first_cell = count, np.empty((128, 4), np.int64), np.int64(0)
    while first_cell < count:
        own, low = cells[first_cell] >> 16, first_cell
        last_cell = _ring_end(cells, first_cell, count)
        while low < count and cells[low] >> 16 <= own + 2:
            high, width = _ring_end(cells, low, count), columns[cells[low] >> 16]
            scale, reach = width / columns[own], reaches[own] * width
            # A window slides east along the other ring, which repeats beyond the antimeridian.
            west, west_offset = low, -width
            for cell in range(first_cell, last_cell):
                edge = (cells[cell] & 0xFFFF) * scale
                while (cells[west] & 0xFFFF) + west_offset + 1 < edge - reach:
                    west += 1
                    if west == high:
                        west, west_offset = low, west_offset + width
                other, offset = west, west_offset
                while (cells[other] & 0xFFFF) + offset <= edge + scale + reach:
                    if other > cell:
                        first, second = _root(parents, cell), _root(parents, other)
                        a, b = starts[cell], starts[other]
                        are_lone = starts[cell + 1] - a == 1 and starts[other + 1] - b == 1
                        if first != second and (
                            _are_linked(points, a, b)
                            or (not are_lone and _touch(points, starts, cell, other, pending))
                        ):
                            parents[max(first, second)] = min(first, second)
                            groups -= 1
                    other += 1
                    if other == high:
                        other, offset = low, offset + width
            low = high
        first_cell = last_cell
    return groups


@subkernel
def _sorted_by_16_bits(values: Integers, lowest_bit: int) -> Integers:
    """A stable counting sort."""
    least, most = 0xFFFF, 0
    for value in values:
        digit = value >> lowest_bit & 0xFFFF
        least, most = min(least, digit), max(most, digit)
    starts, ordered = np.zeros(most - least + 2, np.int64), np.empty(len(values), np.int64)
    for value in values:
        starts[(value >> lowest_bit & 0xFFFF) - least + 1] += 1
    for digit in range(1, len(starts)):
        starts[digit] += starts[digit - 1]
    for value in values:
        digit = (value >> lowest_bit & 0xFFFF) - least
        ordered[starts[digit]] = value
        starts[digit] += 1
    return ordered


@subkernel
def _ring_end(cells: Integers, start: int, count: int) -> int:
    end = start
    while end < count and cells[end] >> 16 == cells[start] >> 16:
        end += 1
    return end


@subkernel
def _root(parents: Integers, cell: int) -> int:
    while parents[cell] != cell:
        parents[cell] = parents[parents[cell]]
        cell = parents[cell]
    return cell


@subkernel
def _are_linked(points: Floats, i: int, j: int) -> bool:
    x, y, z = points[j, 0] - points[i, 0], points[j, 1] - points[i, 1], points[j, 2] - points[i, 2]
    return x * x + y * y + z * z <= _CHORD_SQUARED


@subkernel
def _touch(points: Floats, starts: Integers, cell: int, other: int, pending: Integers) -> bool:
    """Say whether two cells hold a linked pair. Crowded ones are halved, to avoid all pairs."""
    a, a_end, b, b_end = starts[cell], starts[cell + 1], starts[other], starts[other + 1]
    depth = 0
    while True:
        if (a_end - a) * (b_end - b) <= _FEW_PAIRS:
            for i in range(a, a_end):
                for j in range(b, b_end):
                    if _are_linked(points, i, j):
                        return True
        elif _squared_gap(points, a, a_end, b, b_end) <= _CHORD_SQUARED:
            if a_end - a < b_end - b:
                a, a_end, b, b_end = b, b_end, a, a_end
            middle = (a + a_end) >> 1
            pending[depth, 0], pending[depth, 1] = middle, a_end
            pending[depth, 2], pending[depth, 3] = b, b_end
            a_end, depth = middle, depth + 1
            continue
        if not depth:
            return False
        depth -= 1
        a, a_end = pending[depth, 0], pending[depth, 1]
        b, b_end = pending[depth, 2], pending[depth, 3]


@subkernel
def _squared_gap(points: Floats, a: int, a_end: int, b: int, b_end: int) -> float:
    """Return a lower bound: the gap between two runs of points along the line that joins them."""
    i, j = (a + a_end) >> 1, (b + b_end) >> 1
    x, y, z = points[j, 0] - points[i, 0], points[j, 1] - points[i, 1], points[j, 2] - points[i, 2]
    farthest, nearest = -np.inf, np.inf
    for i in range(a, a_end):
        farthest = max(farthest, points[i, 0] * x + points[i, 1] * y + points[i, 2] * z)
    for j in range(b, b_end):
        nearest = min(nearest, points[j, 0] * x + points[j, 1] * y + points[j, 2] * z)
    return (nearest - farthest) ** 2 / (x * x + y * y + z * z) if nearest > farthest else 0.0
