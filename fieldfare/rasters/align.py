"""Turning a user's raster into a layer on a study area's grid."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import shapely
from numpy.typing import NDArray

from fieldfare.errors import InputError
from fieldfare.progress import Progress, silent
from fieldfare.rasters.cog import cog_writer
from fieldfare.rasters.footprint import Footprint
from fieldfare.rasters.grid import Grid
from fieldfare.rasters.source import open_raster, open_unplaced
from fieldfare.rasters.warp import Warper

MAX_CLASSES = 200
MAX_CLASS_CODE = 2**24 - 1  # Beyond this, float32 merges neighbouring whole numbers.


@dataclass(frozen=True)
class AlignedLayer:
    minimum: float
    maximum: float
    cells: int  # with a value
    missing_cells: int  # in the area, without one


def align_layer(
    source: Path,
    destination: Path,
    *,
    grid: Grid,
    boundary: shapely.Geometry | None,
    categorical: bool,
    crs: str | None = None,
    band: int = 1,
    name: str | None = None,
    progress: Progress = silent,
) -> AlignedLayer:
    """Write a band of `source` on `grid`, in the cells that touch `boundary` (all, if None)."""
    name = name or Path(source).name
    minimum, maximum, cells, area_cells = np.inf, -np.inf, 0, 0
    classes = np.empty(0, np.float32)
    with open_raster(source, crs=crs, name=name) as dataset:
        if band not in dataset.indexes:
            raise InputError(f"{name} has no band {band}. It has {dataset.count}.")
        warper = Warper(dataset, grid, band=band, categorical=categorical)
        footprint = None if boundary is None else Footprint(grid, boundary)
        windows = list(grid.windows())
        with cog_writer(
            destination, grid, dtype="float32", nodata=np.nan, categorical=categorical
        ) as output:
            for done, window in enumerate(windows):
                progress(done / len(windows), f"Aligning {name}")
                shape = window.height, window.width
                inside = footprint.mask(window) if footprint else np.ones(shape, bool)
                if not inside.any():
                    continue
                values = np.where(inside, warper.read(window), np.nan)
                output.write(values, 1, window=window)

                present = values[~np.isnan(values)]
                minimum, maximum = present.min(initial=minimum), present.max(initial=maximum)
                cells += present.size
                area_cells += int(np.count_nonzero(inside))
                if categorical:
                    classes = np.union1d(classes, present)
                    _check_classes(classes, name)
            if cells == 0:
                raise InputError(
                    f"{name} has no values inside the study area. Check in a GIS that it overlaps "
                    "the area, and that its coordinate system is the right one."
                )
    progress(1, f"Aligned {name}")
    return AlignedLayer(float(minimum), float(maximum), cells, area_cells - cells)


def band_names(source: Path, *, name: str | None = None) -> list[str]:
    """Name a layer for each band: after the file, or after the band if there are several."""
    name = name or Path(source).name
    stem = Path(name).stem
    with open_unplaced(source, name=name) as dataset:
        descriptions = [(description or "").strip() for description in dataset.descriptions]
    if len(descriptions) == 1:
        return [stem]
    return [
        description if description and descriptions.count(description) == 1 else f"{stem}_{band}"
        for band, description in enumerate(descriptions, start=1)
    ]


def _check_classes(classes: NDArray[np.float32], name: str) -> None:
    fractions = classes[classes != np.round(classes)]
    if fractions.size:
        raise InputError(
            f"{name} is marked categorical, but holds fractions such as {fractions[0]:g}. "
            "Add it as a continuous layer, or give its classes whole numbers."
        )
    if (np.abs(classes) > MAX_CLASS_CODE).any():
        raise InputError(
            f"{name} has class codes beyond {MAX_CLASS_CODE:,}, which a layer cannot keep apart. "
            "Renumber its classes from 1."
        )
    if classes.size > MAX_CLASSES:
        raise InputError(
            f"{name} is marked categorical, but has more than {MAX_CLASSES} classes in the area. "
            "Add it as a continuous layer, or merge its classes into broader ones."
        )
