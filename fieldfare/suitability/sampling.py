"""Chooses the presence and background cells, and reads the layers there."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fieldfare.errors import CannotModelError
from fieldfare.rasters.stack import LayerStack
from fieldfare.suitability.settings import MIN_PRESENCE_CELLS, Settings
from fieldfare.suitability.training_rows import TrainingRows

# With fewer cells of other taxa, the group says nothing about where people look.
MIN_GROUP_CELLS = 30
# A target group with fewer cells than this is topped up with random ones.
SMALL_GROUP_CELLS = 1000


@dataclass(frozen=True)
class Background:
    """How many background cells came from each source."""

    target_group: int
    random: int

    @property
    def kind(self) -> str:
        if not self.target_group:
            return "random"
        return "target_group_and_random" if self.random else "target_group"


@dataclass(frozen=True)
class Sampling:
    rows: TrainingRows
    background: Background
    presences_without_values: int
    notes: tuple[str, ...]


def sample_training_rows(
    presence_cells: ArrayLike, group_cells: ArrayLike, stack: LayerStack, settings: Settings
) -> Sampling:
    """Return one row for each distinct presence cell, then one for each background cell."""
    reported = np.unique(np.asarray(presence_cells, dtype=np.int64))
    presences = _with_values(reported, stack)
    lost = reported.size - presences.size
    if presences.size < MIN_PRESENCE_CELLS:
        raise CannotModelError(_too_few(presences.size, lost))

    others = _with_values(np.unique(np.asarray(group_cells, dtype=np.int64)), stack)
    background_cells, background = _choose_background(presences, others, stack, settings)
    notes = []
    if others.size and not background.target_group:
        notes.append(
            f"The background is random: other taxa of the group are in only {others.size} cells."
        )

    cells = np.concatenate([presences, background_cells])
    x, y = stack.grid.centres(cells)
    rows = TrainingRows(
        names=tuple(layer.name for layer in stack.layers),
        categorical=np.array([layer.categorical for layer in stack.layers]),
        values=stack.sample(cells),
        presence=np.arange(cells.size) < presences.size,
        cells=cells,
        x=x,
        y=y,
    )
    return Sampling(rows, background, lost, tuple(notes))


def _with_values(cells: NDArray[np.int64], stack: LayerStack) -> NDArray[np.int64]:
    return cells[np.isfinite(stack.sample(cells)).all(axis=1)]


def _too_few(usable: int, lost: int) -> str:
    reason = (
        f"{usable} presence {'cell' if usable == 1 else 'cells'}, "
        f"and {MIN_PRESENCE_CELLS} are needed."
    )
    return f"{reason} Left out for want of a value in every layer: {lost}." if lost else reason


def _choose_background(
    presences: NDArray[np.int64], others: NDArray[np.int64], stack: LayerStack, settings: Settings
) -> tuple[NDArray[np.int64], Background]:
    limit = settings.background_cells
    if others.size < MIN_GROUP_CELLS:
        cells = np.sort(stack.random_cells(limit, seed=settings.seed))
        return cells, Background(target_group=0, random=cells.size)

    # The taxon belongs to its group: its own cells are places where somebody looked.
    group = np.union1d(presences, others)
    if group.size > limit:
        group = np.sort(np.random.default_rng(settings.seed).choice(group, limit, replace=False))
    wanted = min(group.size, min(SMALL_GROUP_CELLS, limit) - group.size)
    if wanted <= 0:
        return group, Background(target_group=group.size, random=0)
    drawn = stack.random_cells(wanted + group.size, seed=settings.seed)
    random = drawn[~np.isin(drawn, group)][:wanted]
    return np.union1d(group, random), Background(target_group=group.size, random=random.size)
