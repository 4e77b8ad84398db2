"""Raster files of any kind, as layers on the grid of the first."""

from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path

from fieldfare.errors import InputError
from fieldfare.progress import Progress, part_of, silent
from fieldfare.rasters.align import align_layer, check_classes
from fieldfare.rasters.bands import Band, find_bands
from fieldfare.rasters.grid import Grid
from fieldfare.rasters.source import open_raster, open_unplaced
from fieldfare.rasters.stack import Layer


def layers_on_first_grid(
    files: Sequence[Path],
    scratch: Path,
    *,
    categorical: Collection[str] = (),
    crs: str | None = None,
    progress: Progress = silent,
) -> list[Layer]:
    """Return a layer for each band. Those that needed aligning are written into `scratch`."""
    if not files:
        raise InputError("There are no layers. Add at least one raster.")
    bands = find_bands(files, scratch, trusted=True, crs=crs, hashed=False)
    names = Counter(band.name.casefold() for band in bands)
    if twin := next((band for band in bands if names[band.name.casefold()] > 1), None):
        raise InputError(f"Two layers are named {twin.name}. Rename one of the files.")
    if unknown := [name for name in categorical if name.casefold() not in names]:
        raise InputError(
            f"{', '.join(unknown)} is marked as categorical, but the layers are named: "
            f"{', '.join(band.name for band in bands)}."
        )
    with open_raster(bands[0].paths[0], crs=crs, name=bands[0].source) as first:
        grid = Grid.of(first)

    layers, classes = [], {name.casefold() for name in categorical}
    for index, band in enumerate(bands):
        path, has_classes = band.paths[0], band.name.casefold() in classes
        if not _is_ready(band, grid):
            path = scratch / f"layer-{index}.tif"
            align_layer(
                band.paths,
                path,
                grid=grid,
                boundary=None,
                categorical=has_classes,
                crs=crs,
                band=band.number,
                name=band.source,
                progress=part_of(progress, index / len(bands), (index + 1) / len(bands)),
            )
        elif has_classes:
            check_classes(path, name=band.source)
        layers.append(Layer(band.name, path, has_classes))
    return layers


def _is_ready(band: Band, grid: Grid) -> bool:
    with open_unplaced(band.paths[0], name=band.source) as raster:
        is_plain = raster.driver == "GTiff" and raster.count == 1 and bool(raster.crs)
        return is_plain and Grid.of(raster).matches(grid)
