"""Times training and projection on simulated layers: `python -m benchmarks.training`."""

import argparse
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from affine import Affine
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter

from fieldfare.rasters.cog import cog_writer
from fieldfare.rasters.grid import Grid
from fieldfare.rasters.stack import Layer, LayerStack
from fieldfare.suitability.projection import project
from fieldfare.suitability.sampling import sample_training_rows
from fieldfare.suitability.settings import Settings
from fieldfare.suitability.training import train_ensemble
from fieldfare.suitability.workers import available_cores

LAYERS = 14


def simulate(folder: Path, side: int, presences: int) -> tuple[LayerStack, NDArray[np.int64]]:
    """Write smooth layers, the last of them categorical, and draw presences from a niche."""
    rng = np.random.default_rng(0)
    grid = Grid("EPSG:5070", Affine(30, 0, 0, 0, -30, 2_000_000), side, side)
    values = gaussian_filter(rng.standard_normal((LAYERS, side, side), np.float32), (0, 12, 12))
    values /= values.std()
    values[-1] = np.digitize(values[-1], np.linspace(-1.5, 1.5, 7))
    layers = [Layer(f"layer{j}", folder / f"{j}.tif", j == LAYERS - 1) for j in range(LAYERS)]
    for layer, cells in zip(layers, values, strict=True):
        with cog_writer(layer.path, grid, dtype="float32", nodata=np.nan) as raster:
            raster.write(cells, 1)
    niche = -((values[0] - 1) ** 2) + values[1] / 2 + values[2] * (values[3] > 0) / 2
    quality = np.exp(niche + (values[-1] == 3), dtype=np.float64).ravel()
    found = rng.choice(quality.size, presences, replace=False, p=quality / quality.sum())
    return LayerStack(layers), found


@contextmanager
def timed(label: str) -> Iterator[None]:
    wall, processor = time.perf_counter(), time.process_time()
    yield
    wall, processor = time.perf_counter() - wall, time.process_time() - processor
    print(f"{label}: {wall:.1f} s, {processor:.1f} s of processor time")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--presences", type=int, default=1000)
    parser.add_argument("--side", type=int, default=1536, help="of the grid, in cells")
    parser.add_argument("--workers", type=int, default=available_cores())
    options = parser.parse_args()
    with TemporaryDirectory() as name:
        stack, presences = simulate(Path(name), options.side, options.presences)
        with stack:
            small = Settings(folds=2, spatial_folds=2, background_cells=500)
            with timed("Loading or compiling the kernels"):
                train_ensemble(sample_training_rows(presences[:100], [], stack, small).rows, small)
            rows = sample_training_rows(presences, [], stack, Settings()).rows
            with timed(f"Training on {rows.presence.size:,} rows, {options.workers} workers"):
                training = train_ensemble(rows, Settings(), workers=options.workers)
            with timed(f"Projecting {options.side**2:,} cells"):
                project(training.ensemble, stack, Path(name), workers=options.workers)
    for member in training.summary["members"]:
        print(f"{member['label']}: cross-validated AUC {member['cv_auc']:.3f}. {member['note']}")


if __name__ == "__main__":
    main()
