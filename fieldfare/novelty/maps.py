"""Maps of novel conditions and of disagreement, for the model that is stored in a folder."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from rasterio.windows import Window

from fieldfare.errors import InputError
from fieldfare.novelty.mess import Reference
from fieldfare.progress import Progress, silent
from fieldfare.rasters.drawing import CODES, COUNTS, NUMBERS, drawing, windows_with_progress
from fieldfare.rasters.stack import LayerStack
from fieldfare.suitability.ensemble import Ensemble
from fieldfare.suitability.storage import TRAINING_ROWS, load_ensemble
from fieldfare.suitability.training_rows import TrainingRows

NONE_SAY_SUITABLE, SPLIT, ALL_SAY_SUITABLE = range(3)


@dataclass(frozen=True)
class Novelty:
    mapped: int
    novel: int
    lowest: float  # MESS
    layers: list[str]  # in `novel_layer.tif`, 1 is the first of these and 0 is nothing novel
    caused: list[int]  # novel cells in which each layer is the least similar


@dataclass(frozen=True)
class Disagreement:
    mapped: int
    members: int
    split: int  # cells that some members call suitable and others do not
    all_suitable: int
    mean: float  # of the members' standard deviation
    highest: float


def training_reference(model_dir: Path, ensemble: Ensemble) -> Reference:
    """Return the ensemble's own layers at all training rows, background included, as in SAHM."""
    rows = TrainingRows.load(model_dir / TRAINING_ROWS).with_layers(ensemble.layers)
    return Reference(rows.values, rows.categorical_columns)


def map_novelty(
    model_dir: Path, stack: LayerStack, out_dir: Path, *, progress: Progress = silent
) -> Novelty:
    """Write `mess.tif`, and `novel_layer.tif` with the layer to blame wherever MESS is below 0."""
    ensemble = load_ensemble(model_dir)
    reference = training_reference(model_dir, ensemble)
    counts, lowest = np.zeros(len(ensemble.layers) + 1, np.int64), np.inf
    with drawing(out_dir, stack.grid, {"mess": NUMBERS, "novel_layer": COUNTS}) as draw:
        for window, mapped, layers in _cells(ensemble, stack, progress, "Finding novel conditions"):
            mess, cause = reference.mess(layers.T)
            novel_layer = np.where(mess < 0, cause + 1, 0)
            draw(window, mapped, mess=mess, novel_layer=novel_layer)
            counts += np.bincount(novel_layer, minlength=counts.size)
            lowest = min(lowest, float(mess.min()))
    caused = counts[1:].tolist()
    return Novelty(int(counts.sum()), sum(caused), lowest, list(ensemble.layers), caused)


def map_disagreement(
    model_dir: Path, stack: LayerStack, out_dir: Path, *, progress: Progress = silent
) -> Disagreement:
    """Write `disagreement.tif`, the members' standard deviation, and `consensus.tif`."""
    ensemble = load_ensemble(model_dir)
    members = ensemble.members
    counts, total, highest = np.zeros(3, np.int64), 0.0, 0.0
    with drawing(out_dir, stack.grid, {"disagreement": NUMBERS, "consensus": CODES}) as draw:
        for window, mapped, layers in _cells(ensemble, stack, progress, "Comparing the members"):
            scores = np.stack([member.predict(layers) for member in members])
            says = np.stack([s >= m.threshold for s, m in zip(scores, members, strict=True)])
            consensus = says.any(axis=0).astype(np.uint8) + says.all(axis=0)
            spread = scores.std(axis=0)
            draw(window, mapped, disagreement=spread, consensus=consensus)
            counts += np.bincount(consensus, minlength=3)
            total += float(spread.sum(dtype=np.float64))
            highest = max(highest, float(spread.max()))
    cells, split, agreed = int(counts.sum()), int(counts[SPLIT]), int(counts[ALL_SAY_SUITABLE])
    return Disagreement(cells, len(members), split, agreed, total / cells, highest)


def _cells(
    ensemble: Ensemble, stack: LayerStack, progress: Progress, step: str
) -> Iterator[tuple[Window, NDArray[np.bool_], NDArray[np.float32]]]:
    """Yield each window's cells that have all the stack's layers, with the ensemble's layers."""
    rows = [stack.layers.index(layer) for layer in stack.subset(ensemble.layers).layers]
    is_empty = True
    for window in windows_with_progress(stack.grid, progress, step):
        values = stack.read(window)
        mapped = np.asarray(np.isfinite(values).all(axis=0))
        if mapped.any():
            is_empty = False
            yield window, mapped, np.stack([values[row][mapped] for row in rows])
    if is_empty:
        raise InputError("No cell has a value in every layer, so there is nothing to map.")
