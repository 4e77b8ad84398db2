"""Chooses the cells that the presences are set against."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from rasterio.windows import Window

from fieldfare.errors import CannotModelError, InputError
from fieldfare.rasters.stack import LayerStack
from fieldfare.suitability.settings import Settings

Cells = NDArray[np.int64]

# With fewer cells, other taxa or absences say nothing about where people look.
MIN_SEARCHED_CELLS = 30
# A target group with fewer cells than this is topped up with random ones.
SMALL_GROUP_CELLS = 1000
_PRESENCES_PER_ABSENCE = 4


@dataclass(frozen=True)
class Background:
    """How many background cells came from each source."""

    target_group: int = 0
    random: int = 0
    bias_layer: int = 0
    absences: int = 0

    @property
    def kind(self) -> str:
        if self.target_group:
            return "target_group_and_random" if self.random else "target_group"
        if self.random:
            return "random"
        return "bias_layer" if self.bias_layer else "absences"


def choose_background(
    presences: Cells, others: Cells, absences: Cells, stack: LayerStack, settings: Settings
) -> tuple[Cells, Background]:
    """The three lists are ascending and have values in every layer. No absence is a presence."""
    limit, kind = settings.background_cells, settings.background
    if kind == "bias_layer":
        return _draw_by_bias(stack, settings), Background(bias_layer=limit)
    if kind == "absences" or (kind == "auto" and _is_a_survey(presences, others, absences)):
        if absences.size < MIN_SEARCHED_CELLS:
            raise CannotModelError(
                f"Cells searched in vain: {absences.size}, and {MIN_SEARCHED_CELLS} are needed "
                "to train on absences."
            )
        cells = at_most(absences, limit, settings.seed)
        return cells, Background(absences=cells.size)
    if kind == "random" or others.size < MIN_SEARCHED_CELLS:
        random = stack.random_cells(limit, seed=settings.seed)
        cells = np.union1d(random, absences) if kind != "random" else np.sort(random)
        return cells, Background(random=random.size, absences=cells.size - random.size)

    # The taxon belongs to its group: its cells and its absences are places where somebody looked.
    group = at_most(np.unique(np.concatenate([presences, others, absences])), limit, settings.seed)
    cells = topped_up(group, stack, settings)
    absent = int(np.isin(group, np.setdiff1d(absences, others)).sum())
    return cells, Background(group.size - absent, cells.size - group.size, absences=absent)


def topped_up(group: Cells, stack: LayerStack, settings: Settings) -> Cells:
    """Add random cells to a small target group. They never outnumber it."""
    wanted = min(group.size, min(SMALL_GROUP_CELLS, settings.background_cells) - group.size)
    if wanted <= 0:
        return group
    drawn = stack.random_cells(wanted + group.size, seed=settings.seed)
    return np.union1d(group, drawn[~np.isin(drawn, group)][:wanted])


def at_most(cells: Cells, limit: int, seed: int) -> Cells:
    if cells.size <= limit:
        return cells
    return np.sort(np.random.default_rng(seed).choice(cells, limit, replace=False))


def _is_a_survey(presences: Cells, others: Cells, absences: Cells) -> bool:
    """Say whether the absences stand for the places searched, as a few stray ones do not."""
    unrecorded = np.setdiff1d(others, presences).size
    needed = max(MIN_SEARCHED_CELLS, presences.size / _PRESENCES_PER_ABSENCE, unrecorded / 2)
    return absences.size >= needed


def _draw_by_bias(stack: LayerStack, settings: Settings) -> Cells:
    """Draw in proportion to the layer. Cells may repeat, or the busiest would count too little."""
    (layer,) = stack.subset([settings.bias_layer]).layers

    def effort_in(window: Window) -> NDArray[np.float64]:
        values = stack.read(window)
        effort = np.where(np.isfinite(values).all(axis=0), values[stack.layers.index(layer)], 0)
        return effort.ravel().astype(np.float64)

    windows = list(stack.grid.windows())
    totals, lowest = np.array([(e.sum(), e.min()) for e in map(effort_in, windows)]).T
    if layer.categorical or lowest.min() < 0 or not totals.any():
        raise InputError(
            f"The bias layer {layer.name} must measure effort: no classes, nothing below 0, "
            "and something above it."
        )
    rng, cells = np.random.default_rng(settings.seed), []
    counts = rng.multinomial(settings.background_cells, totals / totals.sum())
    for index in np.flatnonzero(counts):
        window = windows[index]
        drawn = rng.choice(
            window.width * window.height, counts[index], p=effort_in(window) / totals[index]
        )
        row, column = np.divmod(drawn, window.width)
        cells.append((window.row_off + row) * stack.grid.width + window.col_off + column)
    return np.sort(np.concatenate(cells))
