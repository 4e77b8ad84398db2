"""Where two maps of one grid differ."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from fieldfare.progress import Progress, silent
from fieldfare.rasters.drawing import CODES, drawing, windows_with_progress
from fieldfare.rasters.stack import Layer, LayerStack

# The codes of change.tif. A cell that is in both maps' habitat has their sum.
LOST, GAINED = 1, 2
_RANKED_CELLS = 1_000_000


@dataclass(frozen=True)
class MapChange:
    """Counts of cells. Cut to a suitability over `equal_area_above`, the new map is no larger."""

    lost: int
    gained: int
    kept: int
    equal_area_above: float | None


def map_change(old: Path, new: Path, out_dir: Path, progress: Progress = silent) -> MapChange:
    """Write change.tif from two versions' folders. A cell that a map leaves out is not suitable."""
    paths = old / "suitable.tif", new / "suitable.tif", new / "suitability.tif"
    counts, scores, rng = np.zeros(4, np.int64), [], np.random.default_rng(0)
    with (
        LayerStack(Layer(str(index), path) for index, path in enumerate(paths)) as stack,
        drawing(out_dir, stack.grid, {"change": CODES}) as draw,
    ):
        sampled = min(1, _RANKED_CELLS / (stack.grid.width * stack.grid.height))
        for window in windows_with_progress(stack.grid, progress, "Mapping what changed"):
            values = stack.read(window)
            mapped = np.isfinite(values[:2]).any(axis=0)
            before, after, suitability = values[:, mapped]
            change = (LOST * (before == 1) + GAINED * (after == 1)).astype(np.uint8)
            draw(window, mapped, change=change)
            counts += np.bincount(change, minlength=4)
            habitat = suitability[after == 1]
            scores.append(rng.choice(habitat, round(habitat.size * sampled), replace=False))
    _, lost, gained, kept = counts.tolist()
    if gained <= lost:
        return MapChange(lost, gained, kept, None)
    ranked, surplus = np.concatenate(scores), (gained - lost) / (gained + kept)
    cut = np.quantile(ranked, surplus, method="inverted_cdf") if ranked.size else np.inf
    return MapChange(lost, gained, kept, float(cut))
