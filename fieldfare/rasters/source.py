"""Opening a raster that a user supplied, and reading its true values."""

import os
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
import rasterio.shutil
from numpy.typing import DTypeLike, NDArray
from rasterio.enums import MaskFlags
from rasterio.env import set_gdal_config
from rasterio.errors import NotGeoreferencedWarning, RasterioIOError
from rasterio.io import DatasetReader, MemoryFile
from rasterio.windows import Window

from fieldfare.errors import InputError
from fieldfare.rasters.crs import parse_crs

BLOCK_CACHE_BYTES = 256 * 2**20
# Programs round float32's extremes differently, so the declared nodata often misses the cells'.
LARGEST_REAL_VALUE = 3.3e38
# What stands for no value in files that have lost their declaration of it.
USUAL_NODATA = (-9999, -32768)
# Well beyond a world map that runs from 0 to 360.
MOST_DEGREES = 1000
# Warning filters belong to the whole process, so one thread could lift another's.
_opening = threading.Lock()


def limit_block_cache() -> None:
    """Stop GDAL from filling a twentieth of the machine's memory with blocks read only once."""
    if "GDAL_CACHEMAX" not in os.environ:
        set_gdal_config("GDAL_CACHEMAX", BLOCK_CACHE_BYTES)


@contextmanager
def open_raster(
    path: Path | str, *, crs: str | None = None, name: str | None = None
) -> Iterator[DatasetReader]:
    """Open a georeferenced raster. `crs` serves a file that declares none that can be right.

    `name` is what messages call the file, for an upload that is stored under another name.
    """
    name = name or Path(path).name
    with open_unplaced(path, name=name) as dataset:
        if dataset.transform.is_identity or dataset.transform.is_degenerate:
            raise InputError(
                f"{name} does not say where its cells lie. Export it from a GIS as a GeoTIFF."
            )
        in_degrees = bool(dataset.crs) and dataset.crs.is_geographic
        fits_degrees = max(map(abs, dataset.bounds)) <= MOST_DEGREES
        if fits_degrees if in_degrees else dataset.crs and dataset.crs.is_projected:
            yield dataset
        elif crs and (fits_degrees or parse_crs(crs).is_projected):
            with _with_crs(dataset, parse_crs(crs).to_wkt()) as placed:
                yield placed
        elif in_degrees or crs:
            raise InputError(
                f"The coordinates in {name} are not longitudes and latitudes. "
                "Pass --crs with their coordinate system, for example --crs EPSG:26912."
            )
        else:
            raise InputError(
                f"{name} does not say which coordinate system it uses. "
                "Pass --crs, for example --crs EPSG:4326."
            )


def open_file(path: Path | str, *, name: str, driver: str | None = None) -> DatasetReader:
    """Open a raster, or a container of several. A `driver` is the only one that GDAL may try."""
    if not Path(path).exists():
        raise InputError(f"{name} does not exist.")
    limit_block_cache()
    try:
        with _opening, warnings.catch_warnings(action="ignore", category=NotGeoreferencedWarning):
            return rasterio.open(Path(path).absolute(), driver=driver)
    except RasterioIOError as error:
        raise InputError(f"{name} cannot be read as a raster. Save it as a GeoTIFF.") from error


def open_unplaced(path: Path | str, *, name: str) -> DatasetReader:
    """Open a raster without asking where it lies."""
    dataset = open_file(path, name=name)
    if dataset.count == 0:
        dataset.close()
        raise InputError(f"{name} holds several rasters, or none. Save each one as a GeoTIFF.")
    return dataset


@contextmanager
def _with_crs(dataset: DatasetReader, wkt: str) -> Iterator[DatasetReader]:
    """Show the dataset through a virtual raster, so that the user's file stays untouched."""
    with MemoryFile(filename=f"{Path(dataset.name).stem}.vrt") as virtual:
        rasterio.shutil.copy(dataset, virtual.name, driver="VRT")
        with rasterio.open(virtual.name, "r+") as editable:
            editable.crs = wkt
        with rasterio.open(virtual.name) as placed:
            yield placed


def read_values(
    dataset: DatasetReader,
    window: Window | None = None,
    *,
    band: int = 1,
    dtype: DTypeLike = np.float64,
) -> NDArray[Any]:
    """Return a window's values, scaled and offset, with NaN wherever there is none."""
    return true_values(dataset, *read_stored(dataset, window, band=band), band=band, dtype=dtype)


def read_stored(
    dataset: DatasetReader, window: Window | None, *, band: int = 1
) -> tuple[NDArray[Any], NDArray[np.uint8] | None]:
    """Return a window's numbers as stored, and its mask if the file has more than a nodata."""
    flags = dataset.mask_flag_enums[band - 1]
    has_mask = flags not in ([MaskFlags.all_valid], [MaskFlags.nodata])
    try:
        stored = dataset.read(band, window=window)
        return stored, dataset.read_masks(band, window=window) if has_mask else None
    except RasterioIOError as error:
        raise InputError(
            f"{Path(dataset.name).name} is damaged or incomplete. Copy or export it again."
        ) from error


def true_values(
    dataset: DatasetReader,
    stored: NDArray[Any],
    mask: NDArray[np.uint8] | None,
    *,
    band: int = 1,
    dtype: DTypeLike = np.float64,
) -> NDArray[Any]:
    """Turn what `read_stored` returned into values. This may overwrite `stored`."""
    nodata = dataset.nodatavals[band - 1]
    scale, offset = dataset.scales[band - 1], dataset.offsets[band - 1]
    with np.errstate(over="ignore"):
        missing = np.abs(stored) > LARGEST_REAL_VALUE
        if nodata is not None and not np.isnan(nodata):
            missing |= stored == nodata
        elif nodata is None or dataset.driver == "VRT":  # a mosaic declares NaN for its tiles
            missing |= np.isin(stored, USUAL_NODATA)
        if mask is not None:
            missing |= mask == 0
        if (scale, offset) != (1, 0):
            stored = stored.astype(np.float64) * scale + offset
        values = stored.astype(dtype, copy=False)
    values[missing] = np.nan
    return values
