"""Resampling a raster onto another grid, one window at a time."""

from dataclasses import dataclass
from math import ceil, floor, sqrt

import numpy as np
from affine import Affine
from numpy.typing import NDArray
from pyproj import Transformer
from rasterio.crs import CRS
from rasterio.enums import Resampling
from rasterio.io import DatasetReader, MemoryFile
from rasterio.vrt import WarpedVRT
from rasterio.warp import transform_bounds
from rasterio.windows import Window, subdivide

from fieldfare.rasters.crs import WGS84
from fieldfare.rasters.grid import OFF_GRID, Grid, apply_affine
from fieldfare.rasters.ground_area import GroundArea
from fieldfare.rasters.source import read_values

MAX_PATCH_CELLS = 2**23
# A source must be finer by more than a projection's distortion before it is aggregated.
FINER_RATIO = 1.02
# GDAL's default error, an eighth of a source cell, would show as seams between windows.
POSITION_ERROR_CELLS = 1e-4


@dataclass(frozen=True)
class Patch:
    """The part of a source under one window: one piece, or two from a world map's two ends."""

    crs: CRS
    transform: Affine
    pieces: list[Window]

    @property
    def cells(self) -> int:
        return sum(piece.width * piece.height for piece in self.pieces)


class Warper:
    """Reads a band on `grid`. GDAL resamples a cleaned copy, since it knows one nodata only."""

    def __init__(self, dataset: DatasetReader, grid: Grid, *, band: int, categorical: bool) -> None:
        self._dataset, self._grid, self._band = dataset, grid, band
        self._grid_crs = CRS.from_user_input(grid.crs)
        self._is_on_grid = Grid.of(dataset).matches(grid)
        self._ratio = _source_cells_across_a_cell(Grid.of(dataset), grid)
        if self._ratio > FINER_RATIO:
            self._resampling = Resampling.mode if categorical else Resampling.average
        else:
            self._resampling = Resampling.nearest if categorical else Resampling.bilinear

    def read(self, window: Window) -> NDArray[np.float32]:
        if self._is_on_grid:
            return read_values(self._dataset, window, band=self._band, dtype=np.float32)
        values = np.full((window.height, window.width), np.nan, np.float32)
        patch = self._patch_under(window)
        if patch is None:
            return values
        if patch.cells <= MAX_PATCH_CELLS or values.size == 1:
            return self._resample(patch, window)
        for part in subdivide(window, ceil(window.height / 2), ceil(window.width / 2)):
            top, left = part.row_off - window.row_off, part.col_off - window.col_off
            values[top : top + part.height, left : left + part.width] = self.read(part)
        return values

    def _patch_under(self, window: Window) -> Patch | None:
        dataset, crs = self._dataset, self._dataset.crs
        (top, bottom), (left, right) = window.toranges()
        x, y = apply_affine(self._grid.transform, *np.meshgrid([left, right], [top, bottom]))
        bounds = transform_bounds(self._grid_crs, crs, x.min(), y.min(), x.max(), y.max(), 101)
        if not np.isfinite(bounds).all():
            return None
        west, south, east, north = bounds

        transform, shifts = dataset.transform, [0]
        if crs.is_geographic:
            if west > east:
                east += 360
                crs = CRS.from_dict(crs.to_dict() | {"lon_wrap": 180})
            # Renumber the source's longitudes, which may run from 0 to 360, to suit the window's.
            centre = (dataset.bounds.left + dataset.bounds.right) / 2
            turns = round(((west + east) / 2 - centre) / 360)
            transform = Affine.translation(360 * turns, 0) @ transform
            columns_in_a_turn = round(360 / dataset.res[0])
            if dataset.width >= columns_in_a_turn:
                shifts = [-columns_in_a_turn, 0, columns_in_a_turn]

        columns, rows = apply_affine(~transform, *np.meshgrid([west, east], [south, north]))
        reach = 2 + ceil(self._ratio)
        top, bottom = max(floor(rows.min()) - reach, 0), ceil(rows.max()) + reach
        height = min(bottom, dataset.height) - top
        start, stop = floor(columns.min()) - reach, ceil(columns.max()) + reach
        # Some world maps repeat their first column at the end.
        width = shifts[-1] or dataset.width
        spans = [(shift, max(start - shift, 0), min(stop - shift, width)) for shift in shifts]
        spans = [(shift, first, last) for shift, first, last in spans if first < last]
        if height <= 0 or not spans:
            return None
        shift, first, _ = spans[0]
        return Patch(
            crs,
            transform @ Affine.translation(shift + first, top),
            [Window(first, top, last - first, height) for _, first, last in spans],
        )

    def _resample(self, patch: Patch, window: Window) -> NDArray[np.float32]:
        values = np.hstack(
            [
                read_values(self._dataset, piece, band=self._band, dtype=np.float32)
                for piece in patch.pieces
            ]
        )
        with MemoryFile() as memory:
            with memory.open(
                driver="GTiff",
                width=values.shape[1],
                height=values.shape[0],
                count=1,
                dtype="float32",
                transform=patch.transform,
                nodata=np.nan,
            ) as cleaned:
                cleaned.write(values, 1)
            with (
                memory.open() as cleaned,
                WarpedVRT(
                    cleaned,
                    src_crs=patch.crs,
                    crs=self._grid_crs,
                    transform=self._grid.transform
                    @ Affine.translation(window.col_off, window.row_off),
                    width=window.width,
                    height=window.height,
                    resampling=self._resampling,
                    tolerance=POSITION_ERROR_CELLS * self._ratio,
                    # Otherwise GDAL widens the bilinear kernel by each window's own proportions.
                    XSCALE=1,
                    YSCALE=1,
                ) as warped,
            ):
                return warped.read(1)


def _source_cells_across_a_cell(source: Grid, grid: Grid) -> float:
    """Compare cell sizes on the ground at the grid's centre, or else at the source's."""
    centre = grid.width / 2, grid.height / 2
    to_degrees = Transformer.from_crs(grid.crs, WGS84, always_xy=True)
    cell = int(source.cells_at(*to_degrees.transform(*grid.transform @ centre)))
    if cell == OFF_GRID:
        row, column = source.height // 2, source.width // 2
    else:
        row, column = divmod(cell, source.width)
    areas = GroundArea(grid).at(*centre) / GroundArea(source).at(column + 0.5, row + 0.5)
    # A source with the wrong CRS can lie off the globe. It then fails for want of overlap.
    return sqrt(areas) if np.isfinite(areas) else 1.0
