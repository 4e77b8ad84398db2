"""From reported cells and layers to a fitted ensemble."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fieldfare.progress import Progress, silent
from fieldfare.rasters.stack import LayerStack
from fieldfare.suitability.community import join_community
from fieldfare.suitability.sampling import Sampling, sample_training_rows
from fieldfare.suitability.settings import Settings
from fieldfare.suitability.training import Training, train_ensemble


@dataclass(frozen=True)
class ReportedCells:
    """`make_habitat_map` describes each."""

    presences: ArrayLike
    group: ArrayLike
    group_taxa: ArrayLike | None
    absences: ArrayLike


def fit_cells(
    cells: ReportedCells,
    stack: LayerStack,
    settings: Settings,
    *,
    landscape: Callable[[tuple[str, ...]], NDArray[np.float32]],
    workers: int | None = None,
    progress: Progress = silent,
) -> tuple[Sampling, Training]:
    sampling = sample_training_rows(cells.presences, cells.group, stack, settings, cells.absences)
    membership = None
    can_share = settings.recipe == "default" and sampling.background.target_group
    if can_share and cells.group_taxa is not None:
        membership = join_community(cells.presences, cells.group, cells.group_taxa, stack, settings)
    return sampling, train_ensemble(
        sampling.rows,
        settings,
        membership=membership,
        landscape=landscape,
        workers=workers,
        progress=progress,
    )
