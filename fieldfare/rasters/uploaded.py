"""Turning a raster from a browser or a server into GeoTIFFs that point at nothing else.

GDAL picks its driver by content, and many formats can name other files and URLs. So the file is
opened by the one driver that its ending allows, in a folder that holds only it and its sidecars.
"""

import mmap
import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from rasterio._err import CPLE_BaseError
from rasterio.errors import RasterioError
from rasterio.io import DatasetReader

from fieldfare.errors import InputError
from fieldfare.rasters import hdf5
from fieldfare.rasters.source import open_file
from fieldfare.rasters.variables import copy_variables, variables_of
from fieldfare.records.limits import check_unpacked_size
from fieldfare.uploads import CRS_NAMES_A_FILE, check_crs_names_no_file, naming, start_of

UPLOAD_DRIVERS = {
    **dict.fromkeys((".tif", ".tiff"), "GTiff"),
    ".asc": "AAIGrid",
    **dict.fromkeys((".bil", ".bip", ".bsq", ".flt"), "EHdr"),
    ".hgt": "SRTMHGT",
    **dict.fromkeys((".nc", ".nc4"), "netCDF"),
    ".img": "HFA",
    ".jp2": "JP2OpenJPEG",
}
SIDECARS = (".prj", ".hdr", ".tfw", ".tifw", ".blw", ".j2w", ".wld", ".aux.xml")
TIFF_STARTS = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
CLASSIC_NETCDF_STARTS = (b"CDF\x01", b"CDF\x02")
HDF5_START = b"\x89HDF\r\n\x1a\n"
# Each starts with fixed text, which makes a search of gigabytes quick.
PROJ_PATHS = (rb"init\s*=\s*[!-~]{0,200}/", rb"grids\s*=\s*[!-~]{0,200}/", b"tinshift", b"defmodel")


def as_geotiffs(
    raster: Path, beside: Sequence[Path], folder: Path
) -> tuple[dict[str, Path], list[Path]]:
    """Return a GeoTIFF for each variable, and the files that they were read from."""
    driver = _driver_for(raster)
    files = _with_sidecars(raster, beside)
    # GDAL gives meaning to some characters in a name.
    stem = re.sub(r"[^\w-]", "_", raster.stem)
    with naming(raster.name):
        main, *_ = [_admit(file, folder / f"{stem}{ending}") for ending, file in files.items()]
    parts = list(files.values())
    with open_file(main, name=raster.name, driver=driver) as dataset, naming(raster.name):
        try:
            for _name, inner in variables_of(dataset):
                _check_stands_alone(inner)
                if driver != "GTiff":
                    size = inner.width * inner.height * inner.count
                    size *= np.dtype(inner.dtypes[0]).itemsize
                    check_unpacked_size(size, raster.stat().st_size)
            if driver == "GTiff":
                return {"": main}, parts
            return copy_variables(dataset, folder, driver="GTiff", bigtiff="if_safer"), parts
        except (RasterioError, CPLE_BaseError) as error:
            raise InputError("it is damaged or incomplete. Copy or export it again.") from error


def _driver_for(raster: Path) -> str:
    if not raster.exists():
        raise InputError(f"{raster.name} does not exist.")
    driver = UPLOAD_DRIVERS.get(raster.suffix.lower())
    if driver is None:
        raise InputError(
            f"{raster.name} is not a format that can be uploaded ({', '.join(UPLOAD_DRIVERS)}, or "
            "a .zip of those). Save it as a GeoTIFF, or add it with the add_layers command."
        )
    if driver == "GTiff" and not start_of(raster).startswith(TIFF_STARTS):
        raise InputError(f"{raster.name} is not a GeoTIFF.")
    if driver == "netCDF" and not _is_whole_netcdf(raster):
        raise InputError(
            f"{raster.name} is not NetCDF, is damaged, or takes values from another file. "
            "Copy it with nccopy, or add it with the add_layers command."
        )
    return driver


def _is_whole_netcdf(path: Path) -> bool:
    if start_of(path).startswith(HDF5_START):
        return hdf5.stands_alone(path)
    return start_of(path).startswith(CLASSIC_NETCDF_STARTS)


def _with_sidecars(raster: Path, beside: Sequence[Path]) -> dict[str, Path]:
    """Return the raster, then its sidecars, by ending. Overviews and masks may be anything."""
    suffix = raster.suffix.lower()
    by_name = {file.name.lower(): file for file in beside}
    parts = {suffix: raster}
    for ending in SIDECARS:
        ending = suffix + ending if ending == ".aux.xml" else ending
        if sidecar := by_name.get(raster.stem.lower() + ending):
            parts[ending] = sidecar
    return parts


def _admit(file: Path, target: Path) -> Path:
    """Check a file before GDAL sees it, because PROJ opens what a definition names at once."""
    if not file.stat().st_size:
        target.touch()
    elif target.suffix == ".xml":
        _copy_notes(file, target)
    else:
        if target.suffix == ".prj":
            check_crs_names_no_file(file.read_text("latin-1"))
        with file.open("rb") as opened, mmap.mmap(opened.fileno(), 0, prot=mmap.PROT_READ) as data:
            if any(re.search(pattern, data) for pattern in PROJ_PATHS):
                raise InputError(CRS_NAMES_A_FILE)
        if target.suffix == ".img":
            _copy_imagine(file, target)
        else:
            target.symlink_to(file.resolve())
    return target


def _copy_notes(file: Path, target: Path) -> None:
    """Write an .aux.xml out afresh, so that GDAL's lenient parser reads what was checked."""
    try:
        notes = ElementTree.fromstring(file.read_bytes().decode(errors="replace"))
        text = ElementTree.tostring(notes, "utf-8")
    except (ElementTree.ParseError, RecursionError) as error:
        raise InputError("its .aux.xml file is damaged. Leave that out.") from error
    for element in notes.iter():
        for name, value in (*element.items(), (element.tag, element.text)):
            if name.lower().endswith(("srs", "wkt", "projection")):
                check_crs_names_no_file(value)
    target.write_bytes(text)


def _copy_imagine(file: Path, target: Path) -> None:
    """Copy an Erdas Imagine file, and rename the nodes by which it would find other files."""
    shutil.copyfile(file, target)
    with target.open("r+b") as opened, mmap.mmap(opened.fileno(), 0) as data:
        if re.search(rb"(?i)ExternalRasterDMS", data):
            raise InputError("it keeps its cells in an .ige file. Save it as a GeoTIFF.")
        for start in [node.start() for node in re.finditer(rb"(?i)RRDNamesList\0", data)]:
            data[start] = ord("_")


def _check_stands_alone(dataset: DatasetReader) -> None:
    if dataset.tags(ns="OVERVIEWS"):
        raise InputError("it keeps its overviews in another file. Save it without them.")
    check_crs_names_no_file(dataset.crs.to_wkt(version="WKT2_2019") if dataset.crs else None)
