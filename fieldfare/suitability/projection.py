"""Projects ensembles onto layers, window by window."""

from collections import Counter
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from rasterio.io import DatasetWriter

from fieldfare.errors import InputError
from fieldfare.learners.masks import CELLS
from fieldfare.progress import Progress, silent
from fieldfare.rasters.cog import cog_writer
from fieldfare.rasters.grid import WINDOW_SIDE, Grid
from fieldfare.rasters.stack import LayerStack
from fieldfare.suitability.ensemble import NO_DATA, Ensemble, Prediction
from fieldfare.suitability.workers import results_anywhere

# Each output is written to NAME.tif: (dtype, nodata).
OUTPUTS = {
    "suitability": ("float32", np.nan),
    "votes": ("uint8", NO_DATA),
    "suitable": ("uint8", NO_DATA),
}
_OUTPUT_BYTES = sum(np.dtype(dtype).itemsize for dtype, _ in OUTPUTS.values())
# A patch is one block of the tree kernel.
_PATCH_ROWS = 32
_PATCH_COLUMNS = CELLS // _PATCH_ROWS
# All the windows in hand share this memory, however many cores there are.
_WINDOWS_BYTES = 2**30
_SENT_WINDOWS_BYTES = 4 * 2**30  # those that a cluster is working on
# Maps drawn together each hold three open files, which are uncompressed until the last window.
_MOST_MAPS = 8
_DRAFTS_BYTES = 8 * 2**30


@dataclass(frozen=True)
class CellCounts:
    mapped: int
    suitable: int
    partly_covered: int  # unmapped, though some layer has a value
    unseen_class: int  # mapped, with a class that training never saw


@dataclass(frozen=True)
class WindowPredictor:
    """The work of one window. It is given the layers' values, so it can run on any machine."""

    ensembles: tuple[Ensemble, ...]
    names: tuple[str, ...]

    def __call__(self, values: NDArray[np.float32]) -> list[tuple[Prediction, CellCounts]]:
        shape, has_value = values.shape[1:], np.isfinite(values)
        order = _patch_order(*shape)
        cells = order[has_value.all(axis=0).ravel()[order]]
        partly_covered = int(np.count_nonzero(has_value.any(axis=0))) - cells.size
        # No cell is out of range, and "clip" spares the check.
        values = values.reshape(len(values), -1).take(cells, axis=1, mode="clip")
        results = []
        for ensemble in self.ensembles:
            rows = [self.names.index(name) for name in ensemble.layers]
            layers = values if ensemble.layers == self.names else values[rows]
            part, prediction = ensemble.predict_complete(layers), Prediction.missing(shape)
            prediction.fill(cells, part)
            counts = CellCounts(
                mapped=cells.size,
                suitable=int(np.count_nonzero(part.suitable)),
                partly_covered=partly_covered,
                unseen_class=int(np.count_nonzero(ensemble.has_unseen_class(layers))),
            )
            results.append((prediction, counts))
        return results

    def most_at_once(self, memory: int) -> int:
        """How many threads fit in memory. Each has up to three windows' results waiting."""
        cell_bytes = 14 * len(self.names) + 3 * _OUTPUT_BYTES * len(self.ensembles) + 80
        return max(1, memory // (cell_bytes * WINDOW_SIDE**2))


def maps_at_once(grid: Grid) -> int:
    """Return how many ensembles to give `project_all` at a time."""
    return max(1, min(_MOST_MAPS, _DRAFTS_BYTES // (_OUTPUT_BYTES * grid.width * grid.height)))


def project(
    ensemble: Ensemble,
    stack: LayerStack,
    out_dir: Path,
    *,
    workers: int | None = None,
    progress: Progress = silent,
) -> CellCounts:
    """Write the three rasters. A cell is mapped if every layer of the stack has a value there.

    That includes layers that the ensemble does not use, so all taxa share one mapped area.
    """
    return project_all({out_dir: ensemble}, stack, workers=workers, progress=progress)[0]


def project_all(
    ensembles: Mapping[Path, Ensemble],
    stack: LayerStack,
    *,
    workers: int | None = None,
    progress: Progress = silent,
) -> list[CellCounts]:
    """Project each ensemble into its folder, reading each window once for all of them."""
    for ensemble in ensembles.values():
        _require_same_kinds(ensemble, stack)
    windows = list(stack.grid.windows())
    work = WindowPredictor(tuple(ensembles.values()), tuple(layer.name for layer in stack.layers))
    totals: list[Counter[str]] = [Counter() for _ in ensembles]
    with ExitStack() as files:
        maps = [_open_outputs(folder, stack.grid, files) for folder in ensembles]
        with results_anywhere(
            work,
            windows,
            workers,
            read=stack.read,
            most_here=work.most_at_once(_WINDOWS_BYTES),
            most_sent=work.most_at_once(_SENT_WINDOWS_BYTES),
        ) as results:
            for done, window in enumerate(windows):
                progress(done / len(windows), "Drawing the map")
                for writers, total, result in zip(maps, totals, next(results), strict=True):
                    prediction, counts = result
                    total.update(vars(counts))
                    for name, writer in writers.items():
                        writer.write(getattr(prediction, name)[None], [1], window=window)
        progress(1, "Compressing the map")
    return [CellCounts(**total) for total in totals]


def _require_same_kinds(ensemble: Ensemble, stack: LayerStack) -> None:
    for layer in stack.subset(ensemble.layers).layers:
        if layer.categorical != (layer.name in ensemble.classes):
            kind = "continuous" if layer.categorical else "categorical"
            raise InputError(f"The layer {layer.name} was {kind} in training, and is not now.")


def _open_outputs(folder: Path, grid: Grid, files: ExitStack) -> dict[str, DatasetWriter]:
    return {
        name: files.enter_context(
            cog_writer(
                folder / f"{name}.tif",
                grid,
                dtype=dtype,
                nodata=nodata,
                categorical=name != "suitability",
            )
        )
        for name, (dtype, nodata) in OUTPUTS.items()
    }


@lru_cache(maxsize=4)
def _patch_order(height: int, width: int) -> NDArray[np.intp]:
    """List a window's cells patch by patch, since neighbours take the same path down a tree."""
    cells = np.arange(height * width).reshape(height, width)
    patches = [
        cells[top : top + _PATCH_ROWS, left : left + _PATCH_COLUMNS]
        for top in range(0, height, _PATCH_ROWS)
        for left in range(0, width, _PATCH_COLUMNS)
    ]
    return np.concatenate(patches, axis=None)
