"""The layers in the files that people have: bands, variables, archives and tiles."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import mkdtemp

from rasterio.enums import ColorInterp

from fieldfare.errors import InputError
from fieldfare.rasters.align import band_names
from fieldfare.rasters.mosaic import join_tiles
from fieldfare.rasters.source import open_file
from fieldfare.rasters.uploaded import SIDECARS, UPLOAD_DRIVERS, as_geotiffs
from fieldfare.rasters.variables import copy_variables
from fieldfare.uploads import naming, unzip

# In an archive, where notes and previews lie beside them, these are the rasters.
ZIPPED_ENDINGS = (*UPLOAD_DRIVERS, ".grd", ".sdat", ".rst", ".dem", "hdr.adf")


@dataclass(frozen=True)
class Band:
    """One layer to be. Pass `paths` and `number` to `align_layer`."""

    name: str
    paths: tuple[Path, ...]
    number: int
    source: str
    sha256: str


def find_bands(
    files: Sequence[Path],
    scratch: Path,
    *,
    trusted: bool = False,
    crs: str | None = None,
    hashed: bool = True,
) -> list[Band]:
    """List every band of every file. Their paths last as long as the folder `scratch`.

    A `trusted` file may have any format, even one that points at other files. No upload is.
    Unless `hashed`, the files are not read through, and `sha256` says nothing of their content.
    """
    bands = [
        band
        for raster, beside in _rasters(files, scratch)
        for band in _bands_of(raster, beside, Path(mkdtemp(dir=scratch)), trusted, crs, hashed)
    ]
    if not bands:
        raise InputError(f"There is no raster in {', '.join(file.name for file in files)}.")
    return bands


def mosaic_of(
    bands: Sequence[Band], name: str, scratch: Path, crs: str | None = None
) -> list[Band]:
    """Join tiles into a layer called `name`, or one for each band if they have several."""
    numbers = sorted({band.number for band in bands})
    mosaics = []
    for number in numbers:
        tiles = sorted((band for band in bands if band.number == number), key=lambda b: b.source)
        if len(tiles) * len(numbers) != len(bands):
            raise InputError(f"The tiles of {name} do not all have the same number of bands.")
        paths = join_tiles([(tile.paths[0], tile.source) for tile in tiles], number, scratch, crs)
        described = len({tile.name for tile in tiles}) == 1
        suffix = "" if len(numbers) == 1 else f"_{tiles[0].name if described else number}"
        digest = hashlib.sha256("".join(tile.sha256 for tile in tiles).encode())
        source = ", ".join(tile.source for tile in tiles)
        mosaics.append(Band(name + suffix, paths, 1, source, digest.hexdigest()))
    return mosaics


def checksum(files: Sequence[Path]) -> str:
    """Return the SHA-256 of the files, one after another."""
    digest = hashlib.sha256()
    for path in files:
        with path.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()


def _rasters(files: Sequence[Path], scratch: Path) -> Iterator[tuple[Path, list[Path]]]:
    """Yield each raster with the files that came beside it."""
    for file in files:
        if file.suffix.lower() == ".zip":
            with naming(file.name):
                members = unzip(file, Path(mkdtemp(dir=scratch)))
            for member in members:
                if member.name.lower().endswith(ZIPPED_ENDINGS):
                    yield member, [other for other in members if other.parent == member.parent]
        elif not file.name.lower().endswith((*SIDECARS, ".xml", ".ovr", ".dbf", ".cpg", ".stx")):
            yield file, list(files)


def _bands_of(
    raster: Path, beside: list[Path], scratch: Path, trusted: bool, crs: str | None, hashed: bool
) -> Iterator[Band]:
    if trusted:
        variables, parts = _as_they_are(raster.resolve(), raster.name, scratch)
    else:
        variables, parts = as_geotiffs(raster, beside, scratch)
    file_sha256 = checksum(parts) if hashed else ""
    for variable, path in variables.items():
        with open_file(path, name=raster.name) as dataset:
            kinds, assumed = dataset.colorinterp, None if dataset.crs else crs
        names = band_names(path, name=f"{variable or raster.stem}.tif")
        whole = Band("", (path,), 1, raster.name, file_sha256)
        for number, name in enumerate(names, start=1):
            if kinds[number - 1] == ColorInterp.alpha:
                continue
            band = replace(whole, name=name, number=number)
            if variable or len(names) > 1 or assumed:
                choice = f"{file_sha256} {variable} {number} {assumed}"
                band = replace(band, sha256=hashlib.sha256(choice.encode()).hexdigest())
            yield band


def _as_they_are(raster: Path, name: str, scratch: Path) -> tuple[dict[str, Path], list[Path]]:
    with open_file(raster, name=name) as dataset:
        parts = [Path(file) for file in dataset.files if Path(file).is_file()]
        if dataset.count and dataset.driver != "netCDF":
            return {"": raster}, parts
        return copy_variables(dataset, scratch, driver="VRT"), parts
