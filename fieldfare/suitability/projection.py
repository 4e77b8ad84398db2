"""Projects an ensemble onto layers, window by window."""

from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from rasterio.windows import Window

from fieldfare.errors import InputError
from fieldfare.progress import Progress, silent
from fieldfare.rasters.cog import cog_writer
from fieldfare.rasters.stack import LayerStack
from fieldfare.suitability.ensemble import NO_DATA, Ensemble, Prediction
from fieldfare.suitability.workers import results_in_order

# Each output is written to NAME.tif: (dtype, nodata).
OUTPUTS = {
    "suitability": ("float32", np.nan),
    "votes": ("uint8", NO_DATA),
    "suitable": ("uint8", NO_DATA),
}
_PATCH_SIDE = 8


@dataclass(frozen=True)
class CellCounts:
    mapped: int
    suitable: int
    partly_covered: int  # unmapped, though some layer has a value
    unseen_class: int  # mapped, with a class that training never saw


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
    for layer in stack.subset(ensemble.layers).layers:
        if layer.categorical != (layer.name in ensemble.classes):
            kind = "continuous" if layer.categorical else "categorical"
            raise InputError(f"The layer {layer.name} was {kind} in training, and is not now.")
    windows = list(stack.grid.windows())
    counts: Counter[str] = Counter()
    with ExitStack() as resources:
        writers = {
            name: resources.enter_context(
                cog_writer(
                    out_dir / f"{name}.tif",
                    stack.grid,
                    dtype=dtype,
                    nodata=nodata,
                    categorical=name != "suitability",
                )
            )
            for name, (dtype, nodata) in OUTPUTS.items()
        }
        work = partial(_predict_window, ensemble, stack)
        results = resources.enter_context(results_in_order(work, windows, workers))
        for done, window in enumerate(windows):
            progress(done / len(windows), "Drawing the map")
            prediction, window_counts = next(results)
            counts.update(vars(window_counts))
            for name, writer in writers.items():
                writer.write(getattr(prediction, name), 1, window=window)
        progress(1, "Compressing the map")
    return CellCounts(**counts)


def _predict_window(
    ensemble: Ensemble, stack: LayerStack, window: Window
) -> tuple[Prediction, CellCounts]:
    values = stack.read(window)
    has_value = np.isfinite(values)
    order = _patch_order(*values.shape[1:])
    cells = order[has_value.all(axis=0).ravel()[order]]
    names = [layer.name for layer in stack.layers]
    layers = np.stack([values[names.index(name)].take(cells) for name in ensemble.layers])
    part = ensemble.predict_complete(layers)
    prediction = Prediction.missing(values.shape[1:])
    prediction.fill(cells, part)
    return prediction, CellCounts(
        mapped=cells.size,
        suitable=int(np.count_nonzero(part.suitable)),
        partly_covered=int(np.count_nonzero(has_value.any(axis=0))) - cells.size,
        unseen_class=int(np.count_nonzero(ensemble.has_unseen_class(layers))),
    )


@lru_cache(maxsize=4)
def _patch_order(height: int, width: int) -> NDArray[np.intp]:
    """List a window's cells patch by patch, since neighbours take the same path down a tree."""
    row, column = np.divmod(np.arange(height * width), width)
    return np.lexsort((row, column, row // _PATCH_SIDE))
