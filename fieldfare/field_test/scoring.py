"""Reports laid over a raster."""

import math
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pyproj import CRS, Transformer
from rasterio.io import DatasetReader

from fieldfare.field_test.criteria import COUNTED
from fieldfare.field_test.eligibility import outcomes
from fieldfare.rasters.coverage import at_or_above
from fieldfare.rasters.grid import Grid
from fieldfare.rasters.sampling import values_at

SITES_ACROSS = 100
NO_SITE = -1


@dataclass(frozen=True)
class MapOnTrial:
    """A raster, and the terms of its test. A cell at or above `threshold` is suitable."""

    dataset: DatasetReader
    threshold: float
    cutoff: date | None
    max_error_m: float
    site_side_m: float


def site_side_m(*, mapped_km2: float, cell_size_m: float) -> float:
    return max(1000 * math.sqrt(mapped_km2) / SITES_ACROSS, cell_size_m)


def cell_size_m(grid: Grid) -> float:
    """Return the longer side of a cell, on the ground at the middle of the grid."""
    crs = CRS(grid.crs)
    column, row = grid.width / 2, grid.height / 2
    corners = grid.transform @ (column + np.array([0, 1, 0]), row + np.array([0, 0, 1]))
    lon, lat = Transformer.from_crs(crs, "EPSG:4326", always_xy=True).transform(*corners)
    ground = max(CRS("EPSG:4326").get_geod().inv(lon[[0, 0]], lat[[0, 0]], lon[1:], lat[1:])[2])  # type: ignore[union-attr]
    nominal = _cell_side(grid) * crs.axis_info[0].unit_conversion_factor
    # A 30 m grid must admit a 30 m error, though its cells are 29.99 m on the ground.
    return nominal if crs.is_projected and math.isclose(nominal, ground, rel_tol=0.05) else ground


def score_reports(reports: pd.DataFrame, trial: MapOnTrial) -> pd.DataFrame:
    """Return `outcome`, `cell`, `on_map`, `suitable` and `site` for one taxon's reports."""
    grid = Grid.of(trial.dataset)
    cells = grid.cells_at(reports["longitude"], reports["latitude"])
    values = values_at(trial.dataset, cells)
    scores = pd.DataFrame({"cell": cells, "on_map": ~np.isnan(values)}, index=reports.index)
    scores["suitable"] = at_or_above(values, trial.threshold, trial.dataset.dtypes[0])
    scores["outcome"] = outcomes(
        reports.join(scores), cutoff=trial.cutoff, max_error_m=trial.max_error_m
    )
    sites = _sites(grid, cells, trial.site_side_m)
    scores["site"] = np.where(scores["outcome"].isin(COUNTED), sites, NO_SITE)
    return scores


def _cell_side(grid: Grid) -> float:
    transform = grid.transform
    return max(math.hypot(transform.a, transform.d), math.hypot(transform.b, transform.e))


def _sites(grid: Grid, cells: NDArray[np.int64], side_m: float) -> NDArray[np.int64]:
    """Number the square that holds each cell's centre, counting from the grid's corner."""
    x, y = grid.centres(cells)
    east, north = x - grid.transform.c, y - grid.transform.f
    if CRS(grid.crs).is_geographic:
        east = east * np.cos(np.radians((np.floor(y) + 0.5).clip(-89.5, 89.5)))
    side = side_m * _cell_side(grid) / cell_size_m(grid)
    column, row = (np.floor(np.abs(offset) / side).astype(np.int64) for offset in (east, north))
    return row << 31 | column
