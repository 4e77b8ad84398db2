"""Chooses the presence and background cells, and reads the layers there."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fieldfare.errors import CannotModelError
from fieldfare.rasters.stack import LayerStack
from fieldfare.suitability.background import Background, Cells, choose_background
from fieldfare.suitability.settings import MIN_PRESENCE_CELLS, Settings
from fieldfare.suitability.thinning import thin
from fieldfare.suitability.training_rows import TrainingRows


@dataclass(frozen=True)
class Sampling:
    rows: TrainingRows
    background: Background
    presences_without_values: int
    presences_thinned: int
    notes: tuple[str, ...]


def sample_training_rows(
    presence_cells: ArrayLike,
    group_cells: ArrayLike,
    stack: LayerStack,
    settings: Settings,
    absence_cells: ArrayLike = (),
) -> Sampling:
    """Return one row for each distinct presence cell, then one for each background cell."""
    reported = np.unique(np.asarray(presence_cells, dtype=np.int64))
    keep_cells(stack, reported, group_cells, absence_cells)
    usable = cells_with_values(reported, stack)
    # All are thinned alike, or the background would no longer share the presences' bias.
    presences, others, absences = (
        thin(cells, stack.grid, settings.thinning_m, settings.seed)
        for cells in (
            usable,
            cells_with_values(group_cells, stack),
            np.setdiff1d(cells_with_values(absence_cells, stack), usable),
        )
    )
    lost, thinned = reported.size - usable.size, usable.size - presences.size
    require_presences(presences.size, lost=lost, thinned=thinned)

    cells, background = choose_background(presences, others, absences, stack, settings)
    notes = []
    if others.size and background.kind == "random" and settings.background != "random":
        notes.append(
            f"The background is random: other taxa of the group are in only {others.size} cells."
        )
    if thinned:
        notes.append(f"Presence cells removed by thinning: {thinned:,}.")
    cells = np.concatenate([presences, cells])
    rows = rows_at(stack, cells, np.arange(cells.size) < presences.size)
    return Sampling(rows, background, lost, thinned, tuple(notes))


def keep_cells(stack: LayerStack, *lists: ArrayLike) -> None:
    """Read in one pass the cells that training will ask for list by list."""
    stack.sample_and_keep(np.unique(np.concatenate([np.asarray(c, np.int64) for c in lists])))


def rows_at(stack: LayerStack, cells: Cells, presence: NDArray[np.bool_]) -> TrainingRows:
    x, y = stack.grid.centres(cells)
    return TrainingRows(
        names=tuple(layer.name for layer in stack.layers),
        categorical=np.array([layer.categorical for layer in stack.layers]),
        values=stack.sample_and_keep(cells),
        presence=presence,
        cells=cells,
        x=x,
        y=y,
    )


def cells_with_values(cells: ArrayLike, stack: LayerStack) -> Cells:
    distinct = np.unique(np.asarray(cells, dtype=np.int64))
    return distinct[np.isfinite(stack.sample_and_keep(distinct)).all(axis=1)]


def require_presences(usable: int, *, lost: int = 0, thinned: int = 0) -> None:
    if usable >= MIN_PRESENCE_CELLS:
        return
    noun = "cell" if usable == 1 else "cells"
    raise CannotModelError(
        f"{usable} presence {noun}, and {MIN_PRESENCE_CELLS} are needed."
        + (f" Left out for want of a value in every layer: {lost}." if lost else "")
        + (f" Removed by thinning: {thinned}." if thinned else "")
    )
