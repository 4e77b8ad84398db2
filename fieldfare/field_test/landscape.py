"""A map's values over its ground, for comparing with its values at reports."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from rasterio.io import DatasetReader

from fieldfare.rasters.coverage import at_or_above
from fieldfare.rasters.grid import Grid
from fieldfare.rasters.ground_area import GroundArea
from fieldfare.rasters.source import read_values

SAMPLED_CELLS = 500_000


@dataclass(frozen=True)
class Landscape:
    """Every mapped cell, or an even lattice of them in a large raster, by ascending value."""

    values: NDArray[np.float64]
    share_up_to: NDArray[np.float64]  # of the ground, before each cell and after the last
    dtype: str

    @classmethod
    def of(cls, dataset: DatasetReader) -> Landscape:
        grid = Grid.of(dataset)
        step = math.ceil(math.sqrt(grid.width * grid.height / SAMPLED_CELLS))
        ground, values, areas = GroundArea(grid), [np.empty(0)], [np.empty(0)]
        for window in grid.windows():
            lattice = np.s_[-window.row_off % step :: step, -window.col_off % step :: step]
            sampled = read_values(dataset, window)[lattice]
            if (mapped := ~np.isnan(sampled)).any():
                values.append(sampled[mapped])
                areas.append(ground.of_window(window)[lattice][mapped])
        order = np.argsort(np.concatenate(values))
        up_to = np.cumsum([0, *np.concatenate(areas)[order]])
        return cls(np.concatenate(values)[order], up_to / (up_to[-1] or 1), dataset.dtypes[0])

    def share_at_or_above(self, threshold: float) -> float:
        below = np.count_nonzero(~at_or_above(self.values, threshold, self.dtype))
        return float(1 - self.share_up_to[below])

    def quantiles(self, shares: ArrayLike) -> NDArray[np.float64]:
        """Return the value below which each share of the ground lies."""
        if not self.values.size:
            return self.values
        return self.values[np.searchsorted(self.share_up_to[1:-1], shares, side="right")]
