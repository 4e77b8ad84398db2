"""A raster's cells: where they lie, and which one holds a point."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from affine import Affine
from numpy.typing import ArrayLike, NDArray
from pyproj import CRS, Transformer
from rasterio.io import DatasetReader
from rasterio.windows import Window

from fieldfare.rasters.crs import WGS84

OFF_GRID = -1
WINDOW_SIDE = 512


def apply_affine(
    transform: Affine, x: ArrayLike, y: ArrayLike
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Transform arrays of points. Affine does this, but declares single points only."""
    points: Any = np.asarray(x), np.asarray(y)
    return transform @ points


def widened(window: Window, cells: int) -> Window:
    """Add a margin on every side. It may reach beyond the grid."""
    left, top = window.col_off - cells, window.row_off - cells
    return Window(left, top, window.width + 2 * cells, window.height + 2 * cells)


@dataclass(frozen=True)
class Grid:
    """Cells are numbered row by row from the top left: `row * width + column`."""

    crs: str
    transform: Affine
    width: int
    height: int

    @classmethod
    def of(cls, dataset: DatasetReader) -> Grid:
        return cls(dataset.crs.to_wkt(), dataset.transform, dataset.width, dataset.height)

    def matches(self, other: Grid) -> bool:
        """Say whether the cells are the same, however each file spells its CRS or rounds."""
        corners = np.array([[0, self.width, 0], [0, 0, self.height]])
        in_other = apply_affine(~other.transform @ self.transform, *corners)
        return (
            (self.width, self.height) == (other.width, other.height)
            and np.allclose(in_other, corners, rtol=0, atol=1e-3)
            and (self.crs == other.crs or CRS(self.crs).equals(other.crs, ignore_axis_order=True))
        )

    def cells_at(self, longitude: ArrayLike, latitude: ArrayLike) -> NDArray[np.int64]:
        """Return the cell that contains each WGS84 point, or OFF_GRID."""
        to_grid = Transformer.from_crs(WGS84, self.crs, always_xy=True)
        x, y = to_grid.transform(np.asarray(longitude, float), np.asarray(latitude, float))
        with np.errstate(invalid="ignore"):
            if CRS(self.crs).is_geographic:
                # The grid may count longitudes from 0 to 360, or run across the antimeridian.
                west = min(self.transform.c, (self.transform @ (self.width, self.height))[0])
                x = x - 360 * np.floor((x - west) / 360)
            column, row = np.floor(~self.transform @ (x, y))
            inside = (column >= 0) & (column < self.width) & (row >= 0) & (row < self.height)
            return np.where(inside, row * self.width + column, OFF_GRID).astype(np.int64)

    def centres(self, cells: ArrayLike) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Return the x and y of each cell's centre, in the grid's own CRS."""
        row, column = np.divmod(np.asarray(cells), self.width)
        return apply_affine(self.transform, column + 0.5, row + 0.5)

    def windows(self, side: int = WINDOW_SIDE) -> Iterator[Window]:
        for row in range(0, self.height, side):
            for column in range(0, self.width, side):
                yield Window(
                    column, row, min(side, self.width - column), min(side, self.height - row)
                )
