"""Maps that another program made: measuring one, and copying it cell for cell."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pyproj import Transformer
from rasterio.io import DatasetReader
from rasterio.windows import Window

from fieldfare.errors import InputError
from fieldfare.field_test.scoring import cell_size_m, site_side_m
from fieldfare.progress import Progress, part_of, silent
from fieldfare.rasters.coverage import at_or_above, coverage
from fieldfare.rasters.crs import WGS84
from fieldfare.rasters.drawing import CODES, NUMBERS, drawing, windows_with_progress
from fieldfare.rasters.footprint import Footprint
from fieldfare.rasters.grid import OFF_GRID, Grid, apply_affine
from fieldfare.rasters.source import read_values


@dataclass(frozen=True)
class Measures:
    mapped_km2: float
    suitable_share: float
    cell_size_m: float
    site_side_m: float


def check_threshold(threshold: float) -> None:
    if not math.isfinite(threshold):
        raise InputError(f"The threshold must be a number, not {threshold}.")


def measure(dataset: DatasetReader, threshold: float, *, name: str) -> Measures:
    area = coverage(dataset, threshold=threshold)
    if not area.mapped_km2:
        raise InputError(f"{name} has no cell with a value.")
    cell = cell_size_m(Grid.of(dataset))
    side = site_side_m(mapped_km2=area.mapped_km2, cell_size_m=cell)
    return Measures(area.mapped_km2, area.suitable_share, cell, side)


def overlap(first: Grid, second: Grid) -> bool:
    """Say whether two grids share ground, by a lattice of points over each."""
    across, down = (steps.ravel() / 100 for steps in np.mgrid[0.5:100, 0.5:100])
    for grid, other in ((first, second), (second, first)):
        points = apply_affine(grid.transform, across * grid.width, down * grid.height)
        degrees = Transformer.from_crs(grid.crs, WGS84, always_xy=True).transform(*points)
        if (other.cells_at(*degrees) != OFF_GRID).any():
            return True
    return False


def draw_suitable(
    dataset: DatasetReader,
    threshold: float,
    folder: Path,
    progress: Progress = silent,
    within: Footprint | None = None,
) -> tuple[float, float]:
    """Write suitable.tif on the dataset's own grid, and return its lowest and highest value."""
    grid, low, high = Grid.of(dataset), math.inf, -math.inf
    with drawing(folder, grid, {"suitable": CODES}) as draw:
        for window in windows_with_progress(grid, progress, "Drawing the map"):
            mapped, values = _mapped_values(dataset, window, within)
            draw(window, mapped, suitable=at_or_above(values, threshold, dataset.dtypes[0]))
            low, high = values.min(initial=low), values.max(initial=high)
    return float(low), float(high)


def copy_map(
    dataset: DatasetReader,
    threshold: float,
    folder: Path,
    progress: Progress = silent,
    within: Footprint | None = None,
) -> tuple[float, float]:
    """Write suitable.tif and suitability.tif. Return the values that became 0 and 1 in that."""
    low, high = draw_suitable(dataset, threshold, folder, part_of(progress, 0, 0.5), within)
    grid, low, high = Grid.of(dataset), min(low, 0), max(high, 1)
    with drawing(folder, grid, {"suitability": NUMBERS}) as draw:
        for window in windows_with_progress(grid, part_of(progress, 0.5, 1), "Copying the map"):
            mapped, values = _mapped_values(dataset, window, within)
            draw(window, mapped, suitability=(values - low) / (high - low))
    return low, high


def _mapped_values(
    dataset: DatasetReader, window: Window, within: Footprint | None
) -> tuple[np.ndarray, np.ndarray]:
    """Return which of a window's cells are on the map, and their values."""
    values = read_values(dataset, window)
    mapped = ~np.isnan(values) & (within.mask(window) if within else True)
    return mapped, values[mapped]
