"""Turning a user's raster into a layer on a study area's grid."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import shapely
from numpy.typing import NDArray
from rasterio.windows import Window

from fieldfare.errors import InputError
from fieldfare.progress import Progress, silent
from fieldfare.rasters.cog import cog_writer
from fieldfare.rasters.footprint import Footprint
from fieldfare.rasters.grid import Grid
from fieldfare.rasters.source import open_raster, open_unplaced, read_values
from fieldfare.rasters.warp import Warper

MAX_CLASSES = 200
MAX_CLASS_CODE = 2**24 - 1  # Beyond this, float32 merges neighbouring whole numbers.
# About how many of the grid's cells stand for all in `AlignedLayer.gaps`.
GAP_SAMPLE_CELLS = 100_000

WindowReader = Callable[[Window], NDArray[np.floating]]


@dataclass(frozen=True)
class AlignedLayer:
    minimum: float
    maximum: float
    cells: int  # with a value
    missing_cells: int  # in the area, without one
    classes: tuple[int, ...] = ()
    # A bit for each of a fixed sample of the area's cells, set where there is no value.
    gaps: bytes = field(default=b"", repr=False)
    sampled_cells: int = 0


@dataclass(frozen=True)
class Target:
    """Where a layer goes: the cells of `grid` that touch `boundary` (all, if None)."""

    path: Path
    grid: Grid
    boundary: shapely.Geometry | None


def align_layer(
    source: Path | Sequence[Path],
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
    """Write a band of `source` on `grid`, in the cells that touch `boundary` (all, if None).

    Of several sources, the first that has a value in a cell gives it.
    """
    sources = [Path(source)] if isinstance(source, Path | str) else source
    name = name or sources[0].name
    with ExitStack() as files:
        warpers = []
        for path in sources:
            dataset = files.enter_context(open_raster(path, crs=crs, name=name))
            if band not in dataset.indexes:
                raise InputError(f"{name} has no band {band}. It has {dataset.count}.")
            warpers.append(Warper(dataset, grid, band=band, categorical=categorical))

        def read(window: Window) -> NDArray[np.float32]:
            values = warpers[0].read(window)
            for warper in warpers[1:]:
                values = np.where(np.isnan(values), warper.read(window), values)
            return values

        return write_layer(
            read,
            Target(destination, grid, boundary),
            name=name,
            categorical=categorical,
            if_empty="Check in a GIS that it overlaps the area, and that its coordinate system "
            "is the right one.",
            progress=progress,
        )


def write_layer(
    read: WindowReader,
    target: Target,
    *,
    name: str,
    categorical: bool,
    if_empty: str,
    progress: Progress = silent,
) -> AlignedLayer:
    """Write what `read` gives for each window. `if_empty` is the advice when that is nothing."""
    grid = target.grid
    minimum, maximum, cells, area_cells = np.inf, -np.inf, 0, 0
    classes, gaps = np.empty(0, np.float32), []
    # Odd, so that the sample does not run down a few columns of each window.
    stride = grid.width * grid.height // GAP_SAMPLE_CELLS | 1
    footprint = None if target.boundary is None else Footprint(grid, target.boundary)
    windows = list(grid.windows())
    with cog_writer(
        target.path, grid, dtype="float32", nodata=np.nan, categorical=categorical
    ) as output:
        for done, window in enumerate(windows):
            progress(done / len(windows), f"Adding {name}")
            shape = window.height, window.width
            inside = footprint.mask(window) if footprint else np.ones(shape, bool)
            if not inside.any():
                continue
            values = np.where(inside, read(window), np.nan).astype(np.float32, copy=False)
            output.write(values, 1, window=window)

            values = values[inside]
            gaps.append(np.isnan(values[-area_cells % stride :: stride]))
            area_cells += values.size
            present = values[~np.isnan(values)]
            minimum = float(present.min(initial=minimum))
            maximum = float(present.max(initial=maximum))
            cells += present.size
            if categorical:
                classes = _classes_with(classes, present, name)
        if cells == 0:
            raise InputError(f"{name} has no values inside the study area. {if_empty}")
    progress(1, f"Added {name}")
    sample = np.concatenate(gaps)
    return AlignedLayer(
        *(minimum, maximum, cells, area_cells - cells),
        classes=tuple(map(int, classes)),
        gaps=np.packbits(sample).tobytes(),
        sampled_cells=sample.size,
    )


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


def check_classes(path: Path, *, name: str) -> None:
    """Refuse what aligning would, for a categorical layer that is on the grid already."""
    classes = np.empty(0, np.float32)
    with open_raster(path, name=name) as dataset:
        for window in Grid.of(dataset).windows():
            values = read_values(dataset, window, dtype=np.float32)
            classes = _classes_with(classes, values[~np.isnan(values)], name)
    if not classes.size:
        raise InputError(f"{name} has no values inside the study area.")


def _classes_with(known: NDArray[np.float32], values: NDArray, name: str) -> NDArray[np.float32]:
    classes = np.union1d(known, values)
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
    return classes
