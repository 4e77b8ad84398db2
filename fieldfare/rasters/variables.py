"""The rasters in a container, such as the variables of a NetCDF file."""

import re
import warnings
from collections.abc import Iterator
from pathlib import Path

import rasterio
import rasterio.shutil
from rasterio.errors import NotGeoreferencedWarning
from rasterio.io import DatasetReader

from fieldfare.rasters.crs import WGS84


def variables_of(dataset: DatasetReader) -> Iterator[tuple[str, DatasetReader]]:
    """Yield each map with its name, which is empty if the file is a plain raster."""
    if dataset.count:
        yield "", dataset
        return
    for key, address in dataset.tags(ns="SUBDATASETS").items():
        if key.endswith("_NAME"):
            with warnings.catch_warnings(action="ignore", category=NotGeoreferencedWarning):
                inner = rasterio.open(address, driver=dataset.driver)
            with inner:
                # Tables, such as the bounds of each time step, lie nowhere.
                if not inner.transform.is_identity:
                    yield re.split("[:/]", address)[-1].strip('"'), inner


def copy_variables(dataset: DatasetReader, folder: Path, **options: object) -> dict[str, Path]:
    """Give each map a file of its own. `options` are GDAL's, for creating it."""
    copies = {}
    for index, (name, inner) in enumerate(variables_of(dataset)):
        copies[name] = folder / f"variable-{index}"
        with warnings.catch_warnings(action="ignore", category=NotGeoreferencedWarning):
            rasterio.shutil.copy(inner, copies[name], **options)
        # By the CF conventions, such axes need no coordinate system to be named.
        if not inner.crs and "degrees_east" in inner.tags().values():
            with rasterio.open(copies[name], "r+") as copy:
                copy.crs = WGS84
    return copies
