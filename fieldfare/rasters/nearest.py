"""The exact distance from every cell of a window to the nearest of many line segments."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

SMALLEST_BLOCK = 4


@njit(cache=True, nogil=True)
def distances(
    segments: NDArray[np.float64], left: int, top: int, width: int, height: int
) -> NDArray[np.float64]:
    """Each row of `segments` is x0, y0, x1, y1, in columns and rows. The rows get reordered.

    The window is quartered again and again. Each block moves the segments that could be nearest
    to one of its cells to the front, and its quarters look no further.
    """
    result = np.empty((height, width))
    from_centre = np.empty(len(segments))
    blocks = [(0, 0, width, height, len(segments))]
    while blocks:
        x, y, across, down, count = blocks.pop()
        if across <= SMALLEST_BLOCK and down <= SMALLEST_BLOCK:
            for row in range(y, y + down):
                for column in range(x, x + across):
                    least = np.inf
                    for i in range(count):
                        least = min(least, _squared(segments, i, left + column, top + row))
                    result[row, column] = np.sqrt(least)
            continue
        middle_x, middle_y = left + x + (across - 1) / 2, top + y + (down - 1) / 2
        for i in range(count):
            from_centre[i] = _squared(segments, i, middle_x, middle_y)
        limit = (np.sqrt(from_centre[:count].min()) + np.hypot(across - 1, down - 1)) ** 2
        kept = 0
        for i in range(count):
            if from_centre[i] <= limit:
                for j in range(4):
                    segments[i, j], segments[kept, j] = segments[kept, j], segments[i, j]
                kept += 1
        for start_x, part_across in ((x, across // 2), (x + across // 2, across - across // 2)):
            for start_y, part_down in ((y, down // 2), (y + down // 2, down - down // 2)):
                if part_across and part_down:
                    blocks.append((start_x, start_y, part_across, part_down, kept))
    return result


@njit(cache=True, nogil=True, inline="always")
def _squared(segments: NDArray[np.float64], i: int, column: float, row: float) -> float:
    x, y = column + 0.5 - segments[i, 0], row + 0.5 - segments[i, 1]
    run, fall = segments[i, 2] - segments[i, 0], segments[i, 3] - segments[i, 1]
    along = min(max((x * run + y * fall) / (run * run + fall * fall + 1e-300), 0.0), 1.0)
    return (x - along * run) ** 2 + (y - along * fall) ** 2
