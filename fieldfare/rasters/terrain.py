"""The shape of the ground. Each function takes heights with a margin, and leaves that out."""

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float64]
SIDES = ((-1, 0), (1, 0), (0, -1), (0, 1))
CORNERS = ((-1, -1), (-1, 1), (1, -1), (1, 1))


def slope(heights: Values, cell_size: float) -> Values:
    """Return degrees from level, by Horn's method."""
    return np.degrees(np.arctan(np.hypot(*_descent(heights)) / cell_size))


def facing(heights: Values) -> tuple[Values, Values]:
    """Return eastness and northness: the sine and cosine of the aspect, and 0 on level ground."""
    east, north = _descent(heights)
    steepness = np.hypot(east, north)
    steepness[steepness == 0] = 1
    return east / steepness, north / steepness


def ruggedness(heights: Values) -> Values:
    """Return Riley's index: the root of the summed squared differences to the eight neighbours."""
    return np.sqrt(np.sum([rise**2 for rise in _rises(heights).values()], axis=0))


def ring(outer: float, inner: float = 0) -> NDArray[np.bool_]:
    """Mark the cells whose centres lie from `inner` to `outer` cells away from the middle one."""
    offsets = np.arange(-int(outer), int(outer) + 1)
    distance = np.hypot(*np.meshgrid(offsets, offsets))
    return (distance >= inner) & (distance <= outer)


def sum_over(values: Values, neighbours: NDArray[np.bool_]) -> Values:
    from scipy.signal import fftconvolve

    return fftconvolve(values, neighbours.astype(float), mode="valid")


def position(heights: Values, neighbours: NDArray[np.bool_]) -> Values:
    """Return the topographic position index: height above the mean of the known neighbours."""
    known, margin = ~np.isnan(heights), len(neighbours) // 2
    count = neighbours.sum() if known.all() else sum_over(known.astype(float), neighbours).round()
    mean = sum_over(np.nan_to_num(heights), neighbours) / np.where(count > 0, count, np.nan)
    return heights[margin:-margin, margin:-margin] - mean


def _descent(heights: Values) -> tuple[Values, Values]:
    """Return how far the ground falls in one cell towards the east, and towards the north."""
    rise = _rises(heights)
    weights = {-1: 1, 0: 2, 1: 1}.items()
    east = np.sum([weight * (rise[at, -1] - rise[at, 1]) for at, weight in weights], axis=0)
    north = np.sum([weight * (rise[1, at] - rise[-1, at]) for at, weight in weights], axis=0)
    return east / 8, north / 8


def _rises(heights: Values) -> dict[tuple[int, int], Values]:
    """Return each neighbour's height above the cell, by (row, column) step.

    A missing neighbour continues the slope, so that coasts and borders neither vanish nor flatten.
    """
    rows, columns = heights.shape
    centre = heights[1:-1, 1:-1]
    rise = {
        (row, column): heights[1 + row : rows - 1 + row, 1 + column : columns - 1 + column] - centre
        for row, column in SIDES + CORNERS
    }
    if not np.isnan(heights).any():
        return rise
    for row, column in SIDES:
        gaps = np.isnan(rise[row, column]) & ~np.isnan(centre)
        rise[row, column][gaps] = -np.nan_to_num(rise[-row, -column][gaps])
    for row, column in CORNERS:
        gaps = np.isnan(rise[row, column])
        rise[row, column][gaps] = rise[row, 0][gaps] + rise[0, column][gaps]
    return rise
