"""A layer's value around each record, on whatever grid and in whatever CRS it comes."""

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from rasterio.enums import ColorInterp
from rasterio.io import DatasetReader

from fieldfare.cleaning.sphere import EARTH_RADIUS_KM
from fieldfare.errors import InputError
from fieldfare.field_test.scoring import cell_size_m
from fieldfare.rasters.bands import Band, find_bands
from fieldfare.rasters.grid import Grid
from fieldfare.rasters.sampling import blocks_holding
from fieldfare.rasters.source import open_raster, true_values

Floats = NDArray[np.float64]

RADIUS_KM = 5
# How far a record may lie off the data: two cells, or this if it is more.
REACH_KM = 10
_MOST_SAMPLES = 64
_SAMPLES_AT_ONCE = 2_000_000
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_CLASS_NAMES = re.compile(
    r"eco.?reg|biome|realm|land.?(cover|use)|lulc|nlcd|corine|class|zones?\b|types?\b|geology|"
    r"litholog|k(o|oe|ö)ppen|countr(y|ies)|region",
    re.IGNORECASE,
)
_AMOUNT_NAMES = re.compile(
    r"popul|densit|footprint|elev|altitude|slope|bio ?\d|temp|precip|rain\b|rainfall|percent|dist",
    re.IGNORECASE,
)
_OVERVIEW_SIDE = 256


@dataclass(frozen=True)
class ThreatLayer:
    """Several with one name are tiles of one layer: the first with a value gives it."""

    name: str
    path: Path
    categorical: bool = False
    band: int = 1
    crs: str | None = None  # for a file that does not say


def find_layers(
    files: Sequence[Path],
    scratch: Path,
    *,
    categorical: Collection[str] = (),
    continuous: Collection[str] = (),
    crs: str | None = None,
    trusted: bool = True,
) -> list[ThreatLayer]:
    """Return a layer for each band. One that neither list names is told by its name and values."""
    bands = find_bands(files, scratch, trusted=trusted, crs=crs) if files else []
    for name, count in Counter(band.name.casefold() for band in bands).items():
        if count > 1:
            raise InputError(f"Two layers are named {name}. Rename one of the files.")
    told = {n.casefold(): False for n in continuous} | {n.casefold(): True for n in categorical}
    layers = []
    for band in bands:
        key = band.name.casefold()
        classed = told[key] if key in told else _holds_classes(band, crs)
        layers += [ThreatLayer(band.name, path, classed, band.number, crs) for path in band.paths]
    return layers


def layer_values(tiles: Sequence[ThreatLayer], longitude: Floats, latitude: Floats) -> Floats:
    """Return the mean within 5 km of each point, or its cell's value if cells are larger.

    A class is always its cell's. A point just off the data takes the nearest that there is.
    """
    values = np.full(len(longitude), np.nan)
    for patterns in (_around, _rings):
        for tile in tiles:
            if not np.isnan(values).any():
                return values
            with open_raster(tile.path, crs=tile.crs) as dataset:
                cell_km = cell_size_m(Grid.of(dataset)) / 1000
                for offsets in patterns(cell_km, tile.categorical):
                    gaps = np.flatnonzero(np.isnan(values))
                    step = _SAMPLES_AT_ONCE // len(offsets)
                    for start in range(0, len(gaps), step):
                        some = gaps[start : start + step]
                        found = _sample(dataset, tile, longitude[some], latitude[some], offsets)
                        values[some] = _first(found) if tile.categorical else _mean(found)
    return values


def _holds_classes(band: Band, crs: str | None) -> bool:
    with open_raster(band.paths[0], crs=crs, name=band.source) as dataset:
        if dataset.colorinterp[band.number - 1] == ColorInterp.palette:
            return True
        name = band.name.replace("_", " ")
        if _AMOUNT_NAMES.search(name) and not _CLASS_NAMES.search(name):
            return False
        shape = tuple(min(side, _OVERVIEW_SIDE) for side in dataset.shape)
        overview = dataset.read(band.number, out_shape=shape)
        values = true_values(dataset, overview, None, band=band.number)
    if (values % 1 > 0).any():
        return False
    if _CLASS_NAMES.search(name):
        return True
    if _lies_in_patches(values):
        raise InputError(
            f"{band.name} has whole numbers in patches, which may be class codes or amounts. "
            "Name it as categorical or as continuous."
        )
    return False


def _lies_in_patches(values: Floats) -> bool:
    """Whether most cells equal the next. The mean of two codes is a share, and does no harm."""
    left, right = values[:, :-1], values[:, 1:]
    # Counts, too, have wide stretches of 0.
    pairs = np.isfinite(left + right) & ((left != 0) | (right != 0))
    several = len(np.unique(values[np.isfinite(values)])) > 2
    return several and bool((left == right)[pairs].sum() > pairs.sum() / 2)


def _around(cell_km: float, categorical: bool) -> list[NDArray]:
    """Return offsets in km, east + north·i, that cover the disc evenly."""
    if categorical or cell_km >= RADIUS_KM:
        return [np.zeros(1, complex)]
    turns = np.arange(min(round(2 * math.pi * (RADIUS_KM / cell_km) ** 2), _MOST_SAMPLES))
    return [RADIUS_KM * np.sqrt((turns + 0.5) / len(turns)) * np.exp(1j * _GOLDEN_ANGLE * turns)]


def _rings(cell_km: float, categorical: bool) -> list[NDArray]:
    ring = np.exp(2j * np.pi * np.arange(16) / 16) * max(2 * cell_km, REACH_KM)
    return [ring * share for share in (0.25, 0.5, 0.75, 1)]


def _sample(
    dataset: DatasetReader, tile: ThreatLayer, longitude: Floats, latitude: Floats, offsets: NDArray
) -> Floats:
    """Return (points, offsets)."""
    degrees = offsets * math.degrees(1 / EARTH_RADIUS_KM)
    shrink = np.maximum(np.cos(np.radians(latitude)), 0.01)[:, None]
    x, y = longitude[:, None] + degrees.real / shrink, latitude[:, None] + degrees.imag
    cells = Grid.of(dataset).cells_at(x.ravel(), y.ravel().clip(-90, 90))
    values = np.full(cells.size, np.nan)
    for block in blocks_holding(cells, width=dataset.width, height=dataset.height):
        values[block.positions] = block.values(dataset, tile.band)
    return values.reshape(x.shape)


def _first(values: Floats) -> Floats:
    return values[np.arange(len(values)), np.isnan(values).argmin(axis=1)]


def _mean(values: Floats) -> Floats:
    with np.errstate(invalid="ignore"):
        return np.nansum(values, axis=1) / (~np.isnan(values)).sum(axis=1)
