"""Where two maps differ."""

from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import rasterio
from rasterio.vrt import WarpedVRT

from fieldfare.progress import Progress, silent
from fieldfare.rasters.drawing import CODES, drawing, windows_with_progress
from fieldfare.rasters.grid import Grid
from fieldfare.rasters.source import read_values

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


def map_change(
    old: Path, new: Path, grid: Grid, out_dir: Path, progress: Progress = silent
) -> MapChange:
    """Write change.tif on `grid`, where both maps have a value. Each may have its own grid."""
    paths = old / "suitable.tif", new / "suitable.tif", new / "suitability.tif"
    counts, scores, rng = np.zeros(4, np.int64), [], np.random.default_rng(0)
    sampled = min(1, _RANKED_CELLS / (grid.width * grid.height))
    onto = {name: getattr(grid, name) for name in ("crs", "transform", "width", "height")}
    with ExitStack() as files, drawing(out_dir, grid, {"change": CODES}) as draw:
        sources = [files.enter_context(rasterio.open(path)) for path in paths]
        rasters = [files.enter_context(WarpedVRT(source, **onto)) for source in sources]
        for window in windows_with_progress(grid, progress, "Mapping what changed"):
            values = np.stack([read_values(each, window, dtype=np.float32) for each in rasters])
            mapped = np.isfinite(values).all(axis=0)
            before, after, suitability = values[:, mapped]
            change = (LOST * before + GAINED * after).astype(np.uint8)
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
