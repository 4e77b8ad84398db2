"""From reported cells and layers to a stored model and its three rasters."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fieldfare.progress import Progress, part_of, silent
from fieldfare.rasters.grid import Grid
from fieldfare.rasters.stack import LayerStack
from fieldfare.suitability.fitting import ReportedCells, fit_cells
from fieldfare.suitability.projection import CellCounts, project_all
from fieldfare.suitability.sampling import Sampling
from fieldfare.suitability.settings import Settings
from fieldfare.suitability.storage import PREDICTIONS, TRAINING_ROWS, save_ensemble
from fieldfare.suitability.training import Training

# Training takes about as long as projecting this many cells, which apportions the progress bar.
_TRAINING_IN_CELLS = 8_000_000
# Two rules' areas are compared on this many random cells.
_AREA_CELLS = 20_000


@dataclass(frozen=True)
class FittedHabitat:
    settings: Settings
    sampling: Sampling
    training: Training


@dataclass(frozen=True)
class HabitatMap:
    summary: dict[str, Any]
    presence_cells: NDArray[np.int64]  # those that trained the model, ascending
    mapped_cells: int
    suitable_cells: int


def make_habitat_map(
    *,
    presence_cells: ArrayLike,
    group_cells: ArrayLike,
    stack: LayerStack,
    out_dir: Path,
    settings: Settings,
    group_taxa: ArrayLike | None = None,
    absence_cells: ArrayLike = (),
    progress: Progress = silent,
    workers: int | None = None,
) -> HabitatMap:
    """Train, store and project. A run that fails or is cancelled adds no file to `out_dir`.

    `group_cells` hold reports of the other taxa in the group, and `absence_cells` searches that
    found nothing. Lists of cells may repeat, come in any order, and include OFF_GRID or cells
    without values. `workers` is a number of threads on this machine. The default is the Dask
    cluster if one is set, and otherwise all the cores that memory allows.

    `group_taxa` gives the taxon of each of `group_cells`, by any label, and so brings in the shared
    network. It is trained once for the taxa that come with the same records, layers and settings.
    """
    cells = ReportedCells(presence_cells, group_cells, group_taxa, absence_cells)
    trained = training_share(stack.grid)
    fitted = fit_habitat(cells, stack, settings, workers, part_of(progress, 0, trained))
    return draw_habitats({out_dir: fitted}, stack, workers, part_of(progress, trained, 1))[0]


def training_share(grid: Grid) -> float:
    """Return about how much of the time for a map goes into training."""
    return _TRAINING_IN_CELLS / (_TRAINING_IN_CELLS + grid.width * grid.height)


def fit_habitat(
    cells: ReportedCells,
    stack: LayerStack,
    settings: Settings,
    workers: int | None = None,
    progress: Progress = silent,
) -> FittedHabitat:
    """The first half of `make_habitat_map`. Taxa that share a stack share what it has read."""
    progress(0, "Reading the layers")

    def landscape(layers: tuple[str, ...]) -> NDArray[np.float32]:
        drawn = stack.random_cells(_AREA_CELLS, seed=settings.seed)
        names = [layer.name for layer in stack.layers]
        return stack.sample_and_keep(drawn)[:, [*map(names.index, layers)]]

    sampling, training = fit_cells(
        cells, stack, settings, landscape=landscape, workers=workers, progress=progress
    )
    return FittedHabitat(settings, sampling, training)


def draw_habitats(
    habitats: Mapping[Path, FittedHabitat],
    stack: LayerStack,
    workers: int | None = None,
    progress: Progress = silent,
) -> list[HabitatMap]:
    """The second half, for several folders in one pass. `maps_at_once` says how many fit."""
    with ExitStack() as folders:
        drafts = {}
        for out_dir, habitat in habitats.items():
            out_dir.mkdir(parents=True, exist_ok=True)
            draft = folders.enter_context(TemporaryDirectory(dir=out_dir, prefix=".making-"))
            drafts[Path(draft)] = habitat
        ensembles = {draft: habitat.training.ensemble for draft, habitat in drafts.items()}
        counts = project_all(ensembles, stack, workers=workers, progress=progress)
        maps = list(map(_save, drafts, drafts.values(), counts, strict=True))
        for folder in drafts:
            for path in list(folder.iterdir()):
                path.replace(folder.parent / path.name)
    return maps


def _save(folder: Path, habitat: FittedHabitat, counts: CellCounts) -> HabitatMap:
    sampling, training, rows = habitat.sampling, habitat.training, habitat.sampling.rows
    summary = {
        "presences": int(rows.presence.sum()),
        "presences_without_values": sampling.presences_without_values,
        "presences_thinned": sampling.presences_thinned,
        "background": {"kind": sampling.background.kind, **asdict(sampling.background)},
        **training.summary,
        "cells": asdict(counts),
        "notes": [*sampling.notes, *training.summary["notes"], *_map_notes(counts)],
    }
    rows.save(folder / TRAINING_ROWS)
    training.predictions.save(folder / PREDICTIONS)
    save_ensemble(training.ensemble, folder, settings=habitat.settings, summary=summary)
    return HabitatMap(summary, rows.cells[rows.presence], counts.mapped, counts.suitable)


def _map_notes(counts: CellCounts) -> list[str]:
    notes = {
        "Cells left off the map because some layer has no value there": counts.partly_covered,
        "Mapped cells with a class that no training cell has": counts.unseen_class,
    }
    return [f"{note}: {count:,}." for note, count in notes.items() if count]
