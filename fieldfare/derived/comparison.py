"""Maps of where two rasters agree, by Lee's L."""

from dataclasses import dataclass
from math import ceil
from pathlib import Path

import numpy as np
from affine import Affine
from numpy.typing import NDArray
from rasterio.windows import Window

from fieldfare.derived.lee import Lee, Significance
from fieldfare.errors import InputError
from fieldfare.progress import Progress, part_of, silent
from fieldfare.rasters.drawing import CODES, NUMBERS, drawing
from fieldfare.rasters.grid import WINDOW_SIDE, Grid
from fieldfare.rasters.stack import Layer, LayerStack

MOST_CELLS = 4_000_000


@dataclass(frozen=True)
class Findings:
    """One test's p for the global L, and the cells in which the local L stands out."""

    p_value: float
    both_high: int
    both_low: int
    only_first_high: int
    only_second_high: int

    @classmethod
    def of(cls, test: Significance) -> Findings:
        return cls(test.p_value, *np.bincount(test.links, minlength=5)[1:].tolist())


@dataclass(frozen=True)
class Comparison:
    cells: int
    lee_l: float
    pearson: float
    shift_test: Findings
    permutation_test: Findings


def compare_maps(
    first: Path, second: Path, out_dir: Path, *, factor: int = 1, progress: Progress = silent
) -> Comparison:
    """Write `agreement.tif`, `lee.tif` and `plain_agreement.tif`, on cells `factor` times wider."""
    if factor < 1:
        raise InputError("Maps can only be averaged to cells at least as wide as their own.")
    with LayerStack([Layer("first", first), Layer("second", second)]) as stack:
        grid = _coarser(stack.grid, factor)
        progress(0, "Reading the maps")
        lee = Lee(*_averaged(stack, grid, factor))
    shifts = lee.shift_test()
    shuffles = lee.permutation_test(progress=part_of(progress, 0.1, 0.95))
    outputs = {"agreement": CODES, "lee": NUMBERS, "plain_agreement": CODES}
    with drawing(out_dir, grid, outputs) as draw:
        whole = Window(0, 0, grid.width, grid.height)
        values = {"agreement": shifts.links, "lee": lee.local, "plain_agreement": shuffles.links}
        draw(whole, lee.compared, **values)
    findings = Findings.of(shifts), Findings.of(shuffles)
    return Comparison(lee.local.size, lee.overall, lee.pearson, *findings)


def _coarser(grid: Grid, factor: int) -> Grid:
    width, height = ceil(grid.width / factor), ceil(grid.height / factor)
    if width * height > MOST_CELLS:
        enough = ceil((grid.width * grid.height / MOST_CELLS) ** 0.5 * 1.01)
        raise InputError(
            f"That is {width * height:,} cells, and Lee's L takes up to {MOST_CELLS:,}. "
            f"Average to cells {enough} times as wide as the maps' own."
        )
    return Grid(grid.crs, grid.transform @ Affine.scale(factor), width, height)


def _averaged(stack: LayerStack, coarse: Grid, factor: int) -> NDArray[np.float64]:
    """Average both maps over the same fine cells: those that have both values."""
    sums = np.zeros((3, coarse.height, coarse.width))
    for window in stack.grid.windows(WINDOW_SIDE):
        values = stack.read(window)
        both = np.isfinite(values).all(axis=0)
        block = np.stack([*np.where(both, values, 0), both], dtype=np.float64)
        places = []
        for axis, (start, stop) in enumerate(window.toranges(), start=1):
            blocks, starts = np.unique(np.arange(start, stop) // factor, return_index=True)
            block = np.add.reduceat(block, starts, axis=axis)
            places.append(slice(blocks[0], blocks[-1] + 1))
        sums[:, *places] += block
    with np.errstate(invalid="ignore"):
        return sums[:2] / sums[2]
