"""How much ground a cell covers, in any coordinate system."""

from math import ceil, degrees, sqrt

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pyproj import CRS, Geod, Transformer
from rasterio.windows import Window

from fieldfare.rasters.crs import metres_per_unit
from fieldfare.rasters.grid import Grid, apply_affine

# Cell area changes so smoothly that interpolating over this distance errs by parts in a million.
NODE_SPACING_METRES = 25_000


class GroundArea:
    """Measures a grid's cells on the ellipsoid, in square metres."""

    def __init__(self, grid: Grid) -> None:
        crs = CRS(grid.crs)
        geographic = crs.geodetic_crs or crs
        self._transform = grid.transform
        self._to_angles = Transformer.from_crs(crs, geographic, always_xy=True)
        self._degrees_per_unit = degrees(geographic.axis_info[0].unit_conversion_factor)
        self._ellipsoid = crs.get_geod() or Geod(ellps="WGS84")
        self._cell_metres = sqrt(abs(grid.transform.determinant)) * metres_per_unit(crs)

    def at(self, column: ArrayLike, row: ArrayLike) -> NDArray[np.float64]:
        """Return the area of a cell centred on each position. It is NaN off the globe."""
        column, row = np.broadcast_arrays(column, row)
        step = min(1, 100 / self._cell_metres)
        here = self._degrees(column, row)
        across_azimuth, _, across = self._ellipsoid.inv(*here, *self._degrees(column + step, row))
        down_azimuth, _, down = self._ellipsoid.inv(*here, *self._degrees(column, row + step))
        return across * down * np.abs(np.sin(np.radians(across_azimuth - down_azimuth))) / step**2

    def of_window(self, window: Window) -> NDArray[np.float64]:
        """Return (rows, columns) of areas. A cell whose centre is off the globe has none."""
        rows = window.row_off + np.arange(window.height) + 0.5
        columns = window.col_off + np.arange(window.width) + 0.5
        node_rows, row_weights = self._nodes(rows)
        node_columns, column_weights = self._nodes(columns)
        at_nodes = self.at(node_columns, node_rows[:, None])
        if np.isfinite(at_nodes).all():
            return row_weights @ at_nodes @ column_weights.T
        return np.nan_to_num(self.at(columns, rows[:, None]))

    def _nodes(
        self, positions: NDArray[np.float64]
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Return a few positions, and the weights that interpolate from them to all."""
        count = 1 + ceil(len(positions) * self._cell_metres / NODE_SPACING_METRES)
        nodes = np.linspace(positions[0], positions[-1], min(count, len(positions)))
        weights = [np.interp(positions, nodes, unit) for unit in np.eye(len(nodes))]
        return nodes, np.column_stack(weights)

    def _degrees(self, column: ArrayLike, row: ArrayLike) -> NDArray[np.float64]:
        angles = self._to_angles.transform(*apply_affine(self._transform, column, row))
        return np.asarray(angles) * self._degrees_per_unit
