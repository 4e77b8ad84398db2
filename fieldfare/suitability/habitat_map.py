"""From reported cells and layers to a stored model and its three rasters."""

from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fieldfare.progress import Progress, part_of, silent
from fieldfare.rasters.stack import LayerStack
from fieldfare.suitability.fitting import ReportedCells, fit_cells
from fieldfare.suitability.projection import CellCounts, project
from fieldfare.suitability.settings import Settings
from fieldfare.suitability.storage import PREDICTIONS, TRAINING_ROWS, save_ensemble

# Training takes about as long as projecting this many cells, which apportions the progress bar.
_TRAINING_IN_CELLS = 4_000_000
# Two rules' areas are compared on this many random cells.
_AREA_CELLS = 20_000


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
    without values. `workers` defaults to all cores.

    `group_taxa` gives the taxon of each of `group_cells`, by any label, and so brings in the shared
    network. It is trained once for the taxa that come with the same records, layers and settings.
    """
    progress(0, "Reading the layers")
    trained = _TRAINING_IN_CELLS / (_TRAINING_IN_CELLS + stack.grid.width * stack.grid.height)

    def landscape(layers: tuple[str, ...]) -> NDArray[np.float32]:
        return stack.subset(layers).sample(stack.random_cells(_AREA_CELLS, seed=settings.seed))

    sampling, training = fit_cells(
        ReportedCells(presence_cells, group_cells, group_taxa, absence_cells),
        stack,
        settings,
        landscape=landscape,
        workers=workers,
        progress=part_of(progress, 0, trained),
    )
    rows = sampling.rows

    out_dir.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=out_dir, prefix=".making-") as name:
        draft = Path(name)
        counts = project(
            training.ensemble, stack, draft, workers=workers, progress=part_of(progress, trained, 1)
        )
        summary = {
            "presences": int(rows.presence.sum()),
            "presences_without_values": sampling.presences_without_values,
            "presences_thinned": sampling.presences_thinned,
            "background": {"kind": sampling.background.kind, **asdict(sampling.background)},
            **training.summary,
            "cells": asdict(counts),
            "notes": [*sampling.notes, *training.summary["notes"], *_map_notes(counts)],
        }
        rows.save(draft / TRAINING_ROWS)
        training.predictions.save(draft / PREDICTIONS)
        save_ensemble(training.ensemble, draft, settings=settings, summary=summary)
        for path in list(draft.iterdir()):
            path.replace(out_dir / path.name)
    return HabitatMap(summary, rows.cells[rows.presence], counts.mapped, counts.suitable)


def _map_notes(counts: CellCounts) -> list[str]:
    notes = {
        "Cells left off the map because some layer has no value there": counts.partly_covered,
        "Mapped cells with a class that no training cell has": counts.unseen_class,
    }
    return [f"{note}: {count:,}." for note, count in notes.items() if count]
