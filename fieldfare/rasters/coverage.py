"""How much ground a map covers, and how much of that it calls suitable."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray
from rasterio.io import DatasetReader

from fieldfare.rasters.grid import Grid
from fieldfare.rasters.ground_area import GroundArea
from fieldfare.rasters.source import read_values


@dataclass(frozen=True)
class Coverage:
    mapped_km2: float
    suitable_km2: float

    @property
    def suitable_share(self) -> float:
        """The suitable part of the mapped area; 0 if nothing is mapped."""
        return self.suitable_km2 / self.mapped_km2 if self.mapped_km2 else 0.0


def at_or_above(values: ArrayLike, threshold: float, dtype: DTypeLike) -> NDArray[np.bool_]:
    """Say which values are suitable. NaN is not.

    The comparison has the precision of `dtype`, the raster's own type: the float32 nearest to
    0.7 is a little less than 0.7, yet a cell that shows 0.7 must pass a threshold of 0.7.
    """
    precision = np.promote_types(dtype, np.float32)
    with np.errstate(over="ignore"):
        return np.asarray(values, precision) >= np.asarray(threshold, precision)


def coverage(dataset: DatasetReader, *, threshold: float) -> Coverage:
    grid = Grid.of(dataset)
    ground = GroundArea(grid)
    mapped_m2 = suitable_m2 = 0.0
    for window in grid.windows():
        values = read_values(dataset, window)
        mapped = ~np.isnan(values)
        if mapped.any():
            areas = ground.of_window(window)
            mapped_m2 += float(areas[mapped].sum())
            suitable_m2 += float(areas[at_or_above(values, threshold, dataset.dtypes[0])].sum())
    return Coverage(mapped_m2 / 1e6, suitable_m2 / 1e6)
