"""Fourteen layers and a taxon's cells: simulated at any size, or Utah's."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import rasterio
from affine import Affine
from numpy.typing import NDArray
from scipy import fft

from fieldfare.rasters.align import align_layer
from fieldfare.rasters.area_grid import grid_for_boundary
from fieldfare.rasters.grid import WINDOW_SIDE, Grid
from fieldfare.rasters.source import limit_block_cache
from fieldfare.rasters.stack import Layer, LayerStack
from fieldfare.suitability.sampling import cells_with_values
from fieldfare.vectors import read_boundary

PRESENCES = 1000
CLASSES = "classes"  # the name of the categorical layer
# Each simulated layer's spectral slope, and its cell-to-cell noise in standard deviations:
# five are like climate, four like terrain, and five like satellite images and land cover.
_TEXTURES = [(1.8, 0.01)] * 5 + [(1.4, 0.05)] * 4 + [(1.1, 0.2)] * 5
# As an area's layers are stored, but for the overviews, which no side reads.
_STORAGE = {
    **{"driver": "GTiff", "count": 1, "dtype": "float32", "nodata": np.nan},
    **{"tiled": True, "blockxsize": WINDOW_SIDE, "blockysize": WINDOW_SIDE},
}
_COMPRESSION = {"compress": "deflate", "zlevel": 1, "predictor": 3}
_LONGEST_WAVE_CELLS = 400
_CANDIDATE_CELLS = 200_000
_UTAH_CELL_METRES = 500
_UTAH_TAXON = "Onopordum acanthium"
_UTAH_LEFT_OUT = ("forest_mask", "prism_elevation", "maca_tmin_summer", "worldclim_bio5")


@dataclass(frozen=True)
class Landscape:
    layers: list[Layer]
    presences: NDArray[np.int64]


def simulated_layers(folder: Path, side: int, *, compressed: bool = True) -> list[Layer]:
    """Each layer repeats with a period of its own, so no two places have the same values.

    A smaller grid is the top left corner of a larger one.
    """
    rng = np.random.default_rng(0)
    grid = Grid("EPSG:5070", Affine(30, 0, 0, 0, -30, 2_500_000), side, side)
    storage = _STORAGE | (_COMPRESSION if compressed else {})
    names = [*(f"layer{number:02}" for number in range(1, len(_TEXTURES))), CLASSES]
    layers = [Layer(name, folder / f"{name}.tif", name == CLASSES) for name in names]
    fields = [_field(rng, 1024 + 32 * j, *texture) for j, texture in enumerate(_TEXTURES)]
    fields[-1] = np.digitize(fields[-1], np.linspace(-1.5, 1.5, 7)).astype(np.float32)

    def write(layer: Layer, field: NDArray[np.float32]) -> None:
        period, field = len(field), np.pad(field, (0, WINDOW_SIDE), mode="wrap")
        with rasterio.open(layer.path, "w", **vars(grid), **storage) as raster:
            for window in grid.windows():
                corner = field[None, window.row_off % period :, window.col_off % period :]
                raster.write(corner[:, : window.height, : window.width], [1], window=window)

    limit_block_cache()
    with ThreadPoolExecutor() as pool:
        list(pool.map(write, layers, fields))
    return layers


def simulated(folder: Path, side: int) -> Landscape:
    layers, rng = simulated_layers(folder, side), np.random.default_rng(0)
    cells = rng.choice(side * side, min(_CANDIDATE_CELLS, side * side), replace=False)
    with LayerStack(layers) as stack:
        x = stack.sample(cells).T.astype(np.float64)
    quality = np.exp(-((x[0] - 1) ** 2) + x[5] / 2 + x[9] * (x[1] > 0) / 2 + (x[-1] == 3))
    return Landscape(layers, rng.choice(cells, PRESENCES, replace=False, p=quality / quality.sum()))


def _field(rng: np.random.Generator, side: int, slope: float, noise: float) -> NDArray[np.float32]:
    frequency = np.hypot(fft.fftfreq(side)[:, None], fft.rfftfreq(side))
    amplitude = np.maximum(frequency, 1 / _LONGEST_WAVE_CELLS) ** -slope
    white = partial(rng.standard_normal, (side, side), np.float32)
    field = fft.irfft2(fft.rfft2(white()) * amplitude.astype(np.float32))
    return (field - field.mean()) / field.std() + np.float32(noise) * white()


def utah(folder: Path, source: Path) -> Landscape:
    """`source` holds the files of docs/utah.md. The presences are Scotch thistle's."""
    boundary = read_boundary(source / "utah_state.geojson")
    grid = grid_for_boundary(boundary, cell_size=_UTAH_CELL_METRES)
    layers = []
    for path in sorted((source / "rasters").glob("*.tif")):
        if path.stem not in _UTAH_LEFT_OUT:
            name = CLASSES if path.stem == "ecoregions" else path.stem
            layers.append(layer := Layer(name, folder / f"{name}.tif", name == CLASSES))
            align_layer(
                path, layer.path, grid=grid, boundary=boundary, categorical=layer.categorical
            )
    records = pd.read_csv(source / "eddmaps_utah_1995_2019.csv.gz", low_memory=False)
    records = records[records["Genus_sp"] == _UTAH_TAXON]
    with LayerStack(layers) as stack:
        cells = cells_with_values(grid.cells_at(records["Longitude"], records["Latitude"]), stack)
    return Landscape(layers, np.random.default_rng(0).permutation(cells)[:PRESENCES])
