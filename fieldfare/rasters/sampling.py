"""A raster's values at many cells."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from rasterio.io import DatasetReader
from rasterio.windows import Window

from fieldfare.rasters.grid import WINDOW_SIDE
from fieldfare.rasters.source import read_stored, true_values


@dataclass(frozen=True)
class Block:
    """A window, and the wanted cells in it: their places in the request and in the window."""

    window: Window
    positions: NDArray[np.intp]
    rows: NDArray[np.int64]
    columns: NDArray[np.int64]

    def values(self, dataset: DatasetReader, band: int = 1) -> NDArray[np.float64]:
        stored, mask = read_stored(dataset, self.window, band=band)
        at = self.rows, self.columns
        return true_values(dataset, stored[at], None if mask is None else mask[at], band=band)


def blocks_holding(cells: NDArray[np.int64], *, width: int, height: int) -> Iterator[Block]:
    """Group cells so that each part of a file is decoded once. Cells off the grid are left out."""
    positions = np.flatnonzero((cells >= 0) & (cells < width * height))
    if positions.size == 0:
        return
    rows, columns = np.divmod(cells[positions], width)
    block_numbers = rows // WINDOW_SIDE * (width // WINDOW_SIDE + 1) + columns // WINDOW_SIDE
    # NumPy sorts narrow integers by radix, several times faster.
    block_numbers = block_numbers.astype(np.min_scalar_type(block_numbers.max()))
    order = np.argsort(block_numbers, kind="stable")
    for members in np.split(order, np.flatnonzero(np.diff(block_numbers[order])) + 1):
        row, column = rows[members], columns[members]
        top, left = int(row.min()), int(column.min())
        window = Window(left, top, int(column.max()) - left + 1, int(row.max()) - top + 1)
        yield Block(window, positions[members], row - top, column - left)


def values_at(dataset: DatasetReader, cells: ArrayLike) -> NDArray[np.float64]:
    """Return the first band's value in each cell: NaN for nodata, masked or OFF_GRID."""
    cells = np.asarray(cells, np.int64)
    values = np.full(len(cells), np.nan)
    for block in blocks_holding(cells, width=dataset.width, height=dataset.height):
        values[block.positions] = block.values(dataset)
    return values
