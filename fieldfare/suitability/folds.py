"""Deals training rows into folds. Rows of one cell stay together, so none tests its own twin."""

import math

import numpy as np
from numpy.typing import NDArray

from fieldfare.suitability.settings import Settings
from fieldfare.suitability.training_rows import TrainingRows

_BLOCKS_ACROSS = 10
_SITES_ACROSS = 100  # as in the field test
_OCCUPIED_BLOCKS_PER_FOLD = 2
Folds = NDArray[np.intp]


def both_folds(rows: TrainingRows, settings: Settings) -> tuple[Folds, Folds]:
    """Return each row's random fold and its spatial one. Every fold holds a presence.

    Random folds deal whole sites, because a cell is no test of a fit that saw the cell beside it.
    """
    rng, presences = np.random.default_rng(settings.seed), int(rows.presence.sum())
    count = min(settings.folds, presences)
    return (
        _dealt(_squares(rows, _SITES_ACROSS, count), rows.presence, count, rng),
        spatial_folds(rows, min(settings.spatial_folds, presences), rng),
    )


def site_votes(rows: TrainingRows) -> NDArray[np.float64]:
    """Return each presence's part of its site's one vote."""
    sites = _squares(rows, _SITES_ACROSS, 1)[rows.presence]
    return 1 / np.bincount(sites)[sites]


def random_folds(rows: TrainingRows, count: int, rng: np.random.Generator) -> Folds:
    """Deal single cells, for rows that may have no coordinates."""
    return _dealt(np.unique(rows.cells, return_inverse=True)[1], rows.presence, count, rng)


def _dealt(
    unit_of_row: NDArray[np.intp], presence: NDArray[np.bool_], count: int, rng: np.random.Generator
) -> Folds:
    """Return each row's fold. The folds share the units with presences evenly, and the rest too."""
    is_empty = np.bincount(unit_of_row, presence) == 0
    order = np.lexsort((rng.permutation(is_empty.size), is_empty))
    return (np.argsort(order) % count)[unit_of_row]


def spatial_folds(rows: TrainingRows, count: int, rng: np.random.Generator) -> NDArray[np.intp]:
    """Return each row's fold, such that every square block lies wholly in one fold."""
    block_of_row = _squares(rows, _BLOCKS_ACROSS, _OCCUPIED_BLOCKS_PER_FOLD * count)
    blocks = block_of_row.max() + 1
    sizes = [
        np.bincount(block_of_row[r], minlength=blocks) for r in (rows.presence, ~rows.presence)
    ]
    totals = np.zeros((2, count), dtype=np.int64)
    fold_of_block = np.empty(blocks, dtype=np.intp)
    # Fullest blocks first, each to the fold that is shortest of presences, or else of background.
    for block in np.lexsort((rng.permutation(blocks), -sizes[0])):
        fold = np.argmin(totals[0 if sizes[0][block] else 1])
        fold_of_block[block] = fold
        totals[:, fold] += sizes[0][block], sizes[1][block]
    return fold_of_block[block_of_row]


def _squares(rows: TrainingRows, across: int, occupied: int) -> NDArray[np.intp]:
    """Number the squares of a grid, halving their side until enough of them hold presences."""
    points = np.column_stack([rows.x - rows.x.min(), rows.y - rows.y.min()])
    occupied = min(occupied, len(np.unique(points[rows.presence], axis=0)))
    width, height = points.max(axis=0)
    side = (math.sqrt(width * height) or max(width, height) or 1.0) / across
    while True:
        column, row = (points // side).astype(np.int64).T
        block_of_row = np.unique(row * (column.max() + 1) + column, return_inverse=True)[1]
        if np.unique(block_of_row[rows.presence]).size >= occupied:
            return block_of_row
        side /= 2
