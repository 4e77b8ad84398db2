"""Turning a raster from a browser or a server into GeoTIFFs that point at nothing else.

GDAL picks its driver by content, and many formats can name other files and URLs. So the file is
opened by the one driver that its ending allows, in a folder that holds only it and its sidecars.
"""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from rasterio._err import CPLE_BaseError
from rasterio.errors import RasterioError
from rasterio.io import DatasetReader

from fieldfare.errors import InputError
from fieldfare.rasters.source import open_file
from fieldfare.rasters.variables import copy_variables, variables_of
from fieldfare.records.limits import check_unpacked_size
from fieldfare.uploads import check_crs_names_no_file, naming, start_of

UPLOAD_DRIVERS = {
    **dict.fromkeys((".tif", ".tiff"), "GTiff"),
    ".asc": "AAIGrid",
    **dict.fromkeys((".bil", ".bip", ".bsq", ".flt"), "EHdr"),
    ".hgt": "SRTMHGT",
    ".nc": "netCDF",
}
SIDECARS = (".prj", ".hdr", ".tfw", ".tifw", ".blw", ".wld", ".aux.xml")
TIFF_STARTS = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
CLASSIC_NETCDF_STARTS = (b"CDF\x01", b"CDF\x02")


def as_geotiffs(
    raster: Path, beside: Sequence[Path], folder: Path
) -> tuple[dict[str, Path], list[Path]]:
    """Return a GeoTIFF for each variable, and the files that they were read from."""
    driver = _driver_for(raster)
    parts = _gather(raster, beside, folder)
    with open_file(parts[0], name=raster.name, driver=driver) as dataset, naming(raster.name):
        try:
            for _, inner in variables_of(dataset):
                _check_stands_alone(inner)
                if driver != "GTiff":
                    size = inner.width * inner.height * inner.count
                    size *= np.dtype(inner.dtypes[0]).itemsize
                    check_unpacked_size(size, raster.stat().st_size)
            if driver == "GTiff":
                return {"": parts[0]}, parts
            return copy_variables(dataset, folder, driver="GTiff", bigtiff="if_safer"), parts
        except (RasterioError, CPLE_BaseError) as error:
            raise InputError("it is damaged or incomplete. Copy or export it again.") from error


def _driver_for(raster: Path) -> str:
    driver = UPLOAD_DRIVERS.get(raster.suffix.lower())
    if driver is None:
        raise InputError(
            f"{raster.name} is not a format that can be uploaded ({', '.join(UPLOAD_DRIVERS)}, or "
            "a .zip of those). Save it as a GeoTIFF, or add it with the add_layers command."
        )
    if driver == "GTiff" and not start_of(raster).startswith(TIFF_STARTS):
        raise InputError(f"{raster.name} is not a GeoTIFF.")
    # NetCDF-4 is HDF5, whose variables can draw their bytes from any file on the server.
    if driver == "netCDF" and not start_of(raster).startswith(CLASSIC_NETCDF_STARTS):
        raise InputError(
            f"{raster.name} is not classic NetCDF, the only kind that can be uploaded. "
            "Convert it with nccopy -k classic, or add it with the add_layers command."
        )
    return driver


def _gather(raster: Path, beside: Sequence[Path], folder: Path) -> list[Path]:
    """Link the raster, then its sidecars, into `folder`. Overviews and masks may be anything."""
    # GDAL gives meaning to some characters in a name.
    stem, suffix = re.sub(r"[^\w-]", "_", raster.stem), raster.suffix.lower()
    by_name = {file.name.lower(): file for file in beside}
    parts = {suffix: raster}
    for ending in SIDECARS:
        ending = suffix + ending if ending == ".aux.xml" else ending
        if sidecar := by_name.get(raster.stem.lower() + ending):
            parts[ending] = sidecar
    if ".prj" in parts:
        with naming(raster.name):
            check_crs_names_no_file(parts[".prj"].read_text("latin-1"))
    for ending, file in parts.items():
        (folder / f"{stem}{ending}").symlink_to(file.resolve())
    return [folder / f"{stem}{ending}" for ending in parts]


def _check_stands_alone(dataset: DatasetReader) -> None:
    if dataset.tags(ns="OVERVIEWS"):
        raise InputError("it keeps its overviews in another file. Save it without them.")
    check_crs_names_no_file(dataset.crs.to_wkt(version="WKT2_2019") if dataset.crs else None)
