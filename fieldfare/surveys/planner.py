"""Choosing survey sites: some where a map expects the taxon, and some at random to test it."""

import math
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray
from pyproj import Transformer
from rasterio.vrt import WarpedVRT

from fieldfare.cleaning.sphere import EARTH_RADIUS_KM, Points, directions
from fieldfare.errors import InputError
from fieldfare.progress import Progress, silent
from fieldfare.rasters.crs import WGS84
from fieldfare.rasters.drawing import windows_with_progress
from fieldfare.rasters.grid import Grid
from fieldfare.rasters.sampling import values_at
from fieldfare.rasters.source import open_raster, read_values
from fieldfare.surveys.design import Design
from fieldfare.surveys.distances import PLACE, nearest

POOL = 100_000


@dataclass(frozen=True)
class Ground:
    """`suitable` and `access` share a grid. Suitable sites must also be 1 in `habitat`."""

    suitable: Path
    boundary: shapely.Geometry
    searched: Points
    radius_m: float
    access: Path | None = None
    habitat: Path | None = None


class _Pool:
    """A simple random sample of all the cells that it is offered: those with the lowest keys."""

    def __init__(self, rng: np.random.Generator) -> None:
        self._rng, self._bar = rng, 1.0
        self._keys, self.cells = np.empty(0), np.empty(0, np.int64)

    def offer(self, cells: NDArray[np.int64]) -> None:
        keys = self._rng.random(len(cells))
        is_low = keys < self._bar
        self._keys = np.concatenate([self._keys, keys[is_low]])
        self.cells = np.concatenate([self.cells, cells[is_low]])
        if len(self.cells) > 2 * POOL:
            kept = np.argpartition(self._keys, POOL)[:POOL]
            self._keys, self.cells = self._keys[kept], self.cells[kept]
            self._bar = self._keys.max()


def choose_sites(ground: Ground, design: Design, progress: Progress = silent) -> pd.DataFrame:
    """Return `longitude`, `latitude` and `random`, from north to south. Room may allow fewer."""
    rng = np.random.default_rng(design.seed)
    anywhere, suitable = _candidates(ground, design, rng, progress)
    at_random = _stratified(anywhere, design.random_sites, rng)
    wanted = design.sites - design.random_sites
    led = _spread(suitable, wanted, at_random[PLACE].to_numpy(), 2 * ground.radius_m, rng)
    if (wanted and led.empty) or (not wanted and at_random.empty):
        raise InputError(
            "No place is left that is suitable, reachable and not yet searched. "
            "Loosen the limit on access, ask for fewer sites, or close an earlier plan."
        )
    sites = pd.concat([at_random.assign(random=True), led.assign(random=False)])
    return sites[[*PLACE, "random"]].sort_values(PLACE[::-1], ascending=False, ignore_index=True)


def _candidates(
    ground: Ground, design: Design, rng: np.random.Generator, progress: Progress
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return a sample of the cells that are open to a search, and one of the suitable ones."""
    pools = _Pool(rng), _Pool(rng)
    with ExitStack() as files:
        raster = files.enter_context(open_raster(ground.suitable))
        grid, access = Grid.of(raster), None
        if ground.access:  # on the area's grid, which an imported map need not share
            layer = files.enter_context(open_raster(ground.access))
            access = files.enter_context(WarpedVRT(layer, **vars(grid)))
        for window in windows_with_progress(grid, progress, "Looking for sites"):
            values = read_values(raster, window, dtype=np.float32)
            is_open = ~np.isnan(values)
            if access and is_open.any():
                ease = read_values(access, window)
                is_open &= ease >= design.limit if design.at_least else ease <= design.limit
            rows, columns = np.nonzero(is_open)
            cells = (rows + window.row_off) * grid.width + columns + window.col_off
            pools[0].offer(cells)
            pools[1].offer(cells[values[is_open] == 1])
        anywhere, suitable = (_unsearched(pool.cells, grid, ground) for pool in pools)
        anywhere = anywhere.assign(suitable=values_at(raster, anywhere["cell"]))
        if ground.habitat:
            habitat = files.enter_context(open_raster(ground.habitat))
            blocks = Grid.of(habitat).cells_at(suitable["longitude"], suitable["latitude"])
            suitable = suitable[values_at(habitat, blocks) == 1]
    return anywhere, suitable


def _unsearched(cells: NDArray[np.int64], grid: Grid, ground: Ground) -> pd.DataFrame:
    to_degrees = Transformer.from_crs(grid.crs, WGS84, always_xy=True)
    places = np.column_stack(to_degrees.transform(*grid.centres(cells))).round(6)
    row, column = np.divmod(cells, grid.width)
    frame = pd.DataFrame(places, columns=PLACE).assign(cell=cells, row=row, column=column)
    is_new = nearest(places, ground.searched)[0] * 1000 > ground.radius_m
    return frame[is_new & shapely.contains_xy(ground.boundary, places)]


def _stratified(cells: pd.DataFrame, count: int, rng: np.random.Generator) -> pd.DataFrame:
    """Take one cell from each of `count` equal strata, by class and then by place.

    Each cell has the same chance, so that finds at these sites test the map without weights.
    """
    count = min(count, len(cells))
    if not count:
        return cells[:0]
    band = cells["row"].rank(pct=True, method="max") * math.isqrt(count)
    ordered = cells.assign(band=np.ceil(band)).sort_values(["suitable", "band", "column", "row"])
    return ordered.iloc[((np.arange(count) + rng.random()) * len(cells) / count).astype(int)]


def _spread(
    cells: pd.DataFrame, count: int, taken: Points, gap_m: float, rng: np.random.Generator
) -> pd.DataFrame:
    """Take the cell that is farthest from all sites so far, again and again."""
    places = cells[PLACE].to_numpy()
    vectors, gap = directions(places), gap_m / 1000 / EARTH_RADIUS_KM
    # The cosine of the angle to the nearest site. Before there is one, chance decides.
    closeness = rng.random(len(places)) - 2
    if len(taken):
        closeness = np.cos(nearest(places, taken)[0] / EARTH_RADIUS_KM)
    chosen: list[int] = []
    while len(chosen) < count and closeness.min(initial=1) < math.cos(gap):
        chosen.append(int(closeness.argmin()))
        np.maximum(closeness, vectors @ vectors[chosen[-1]], out=closeness)
    return cells.iloc[chosen]
