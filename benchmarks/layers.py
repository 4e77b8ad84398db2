"""Time and peak memory of adding and deriving layers: python -m benchmarks.layers [SIDE]

The default grid has 188 million cells of 30 m. Each step runs in a process of its own.
"""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyogrio
import shapely
from affine import Affine
from rasterio.windows import Window

from fieldfare.rasters.align import Target, align_layer, write_layer
from fieldfare.rasters.derivations import Derivation
from fieldfare.rasters.derive import derive_layer
from fieldfare.rasters.grid import Grid
from fieldfare.rasters.stack import Layer, LayerStack

CRS = "EPSG:3071"
ROADS, BENDS = 20_000, 25


def make_inputs(folder: Path, grid: Grid) -> None:
    coarse = Grid(CRS, grid.transform @ Affine.scale(3), grid.width // 3 + 1, grid.height // 3 + 1)

    def hills(window: Window) -> np.ndarray:
        rows, columns = np.mgrid[window.toslices()]
        return 400 + 90 * np.sin(rows / 17) * np.cos(columns / 29)

    target = Target(folder / "source.tif", coarse, None)
    write_layer(hills, target, name="source", categorical=False, if_empty="")
    rng = np.random.default_rng(0)
    cells = rng.uniform(0, grid.width, (ROADS, 1, 2)) + rng.normal(0, 8, (ROADS, BENDS, 2)).cumsum(
        1
    )
    roads = shapely.to_wkb(shapely.linestrings(*grid.transform @ (cells[..., 0], cells[..., 1])))
    pyogrio.raw.write(folder / "roads.gpkg", roads, [], [], crs=CRS, geometry_type="LineString")


def run(step: str, folder: Path, grid: Grid) -> str:
    started, elevation = time.process_time(), folder / "elevation.tif"
    target = Target(folder / "derived.tif", grid, None)
    if step == "align":
        align_layer(folder / "source.tif", elevation, grid=grid, boundary=None, categorical=False)
    elif step in ("distance", "density"):
        derive_layer(Derivation(step, features=folder / "roads.gpkg"), target)
    else:
        with LayerStack([Layer("elevation", elevation)]) as stack:
            derive_layer(Derivation.of(step, elevation="elevation"), target, stack=stack)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return f"{step}: {time.process_time() - started:.0f} s of processor time, {peak:.0f} MB"


if __name__ == "__main__":
    side = int(sys.argv[1]) if sys.argv[1:] else 13_712
    grid = Grid(CRS, Affine(30, 0, 300_000, 0, -30, 700_000), side, side)
    with TemporaryDirectory() as scratch, ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        pool.submit(make_inputs, Path(scratch), grid).result()
        for step in ("align", "slope", "tpi", "distance", "density"):
            print(pool.submit(run, step, Path(scratch), grid).result(), flush=True)
