"""WorldClim 2.1's climate (1970 to 2000) and elevation, fetched for an area by name."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from urllib.parse import urljoin

import numpy as np
import shapely

from fieldfare.errors import InputError
from fieldfare.progress import Progress, part_of, silent
from fieldfare.rasters.bands import Band, find_bands, mosaic_of
from fieldfare.rasters.grid import Grid
from fieldfare.rasters.source import open_raster, read_values

BIOCLIMATE = tuple(f"bio{number}" for number in range(1, 20))
NAMES = (*BIOCLIMATE, "elevation")
# The world's archives, each with its cell's height in metres. Finer grids take 30″ tiles.
WORLD_RESOLUTIONS = {"10m": 18_500, "5m": 9_250, "2.5m": 4_600}
TILE_DEGREES = 30
MAX_DOWNLOAD_BYTES = 4 * 2**30
TIMEOUT_SECONDS = 60


def catalogue_names(names: Iterable[str]) -> list[str]:
    """Spell out `climate`, and refuse what the catalogue lacks."""
    wanted: list[str] = []
    for name in (name.strip().lower() for name in names):
        if name not in (*NAMES, "climate"):
            raise InputError(
                f"The catalogue has no layer {name}. It has bio1 to bio19, climate (all of "
                "those) and elevation."
            )
        wanted += BIOCLIMATE if name == "climate" else [name]
    if not wanted:
        raise InputError("Name at least one layer, such as climate or elevation.")
    return list(dict.fromkeys(wanted))


def fetch_bands(
    names: Iterable[str],
    scratch: Path,
    *,
    url: str,
    boundary: shapely.Geometry,
    cell_size: float,
    progress: Progress = silent,
) -> list[Band]:
    """Download into `scratch`. `url` is the folder of the world's archives, beside `tiles`."""
    names = catalogue_names(names)
    variables = sorted({"elev" if name == "elevation" else "bio" for name in names})
    resolution = next((r for r, metres in WORLD_RESOLUTIONS.items() if cell_size >= metres), None)
    bands: list[Band] = []
    for index, variable in enumerate(variables):
        step = part_of(progress, index / len(variables), (index + 1) / len(variables))
        if resolution:
            (archive,) = _download([f"{url}/wc2.1_{resolution}_{variable}.zip"], scratch, step)
            bands += [replace(b, name=_name_of(b.name)) for b in find_bands([archive], scratch)]
        else:
            addresses = [
                urljoin(f"{url}/", f"../tiles/tile/tile_{number}_wc2.1_30s_{variable}.tif")
                for number in tiles_under(boundary)
            ]
            bands += _joined(_download(addresses, scratch, step), variable, scratch)
    by_name = {band.name: replace(band, source=f"WorldClim 2.1: {band.source}") for band in bands}
    if missing := [name for name in names if name not in by_name]:
        raise InputError(f"The files at {url} lack {', '.join(missing)}.")
    return [by_name[name] for name in names]


def tiles_under(boundary: shapely.Geometry) -> list[int]:
    """Tiles are numbered from 1, row by row from 90° N, 180° W."""
    corners = product(range(90, -90, -TILE_DEGREES), range(-180, 180, TILE_DEGREES))
    return [
        number
        for number, (north, west) in enumerate(corners, start=1)
        if boundary.intersects(shapely.box(west, north - TILE_DEGREES, west + TILE_DEGREES, north))
    ]


def _name_of(stem: str) -> str:
    number = re.search(r"_bio_(\d+)$", stem)
    return f"bio{number[1]}" if number else "elevation" if stem.endswith("_elev") else stem


def _joined(tiles: Sequence[Path], variable: str, scratch: Path) -> list[Band]:
    bands = find_bands(tiles, scratch)
    if variable == "elev":
        return mosaic_of(bands, "elevation", scratch)
    orders = {_band_order(tile) for tile in {band.paths[0] for band in bands}} - {None}
    if len(orders) != 1:
        raise InputError("The catalogue's climate tiles hold no land, or differ in their order.")
    mosaics = mosaic_of(bands, "bio", scratch)
    return [
        replace(band, name=name) for band, name in zip(mosaics, orders.pop() or (), strict=True)
    ]


def _band_order(tile: Path) -> tuple[str, ...] | None:
    """Find which variable each band holds, or None for a tile of open sea.

    Tiles have been served in alphabetical order (1, 10, 11, …) under numerical labels. The annual
    range, bio7, is bio5 less bio6 by definition, which tells the two orders apart.
    """
    with open_raster(tile) as dataset:
        if dataset.count == len(BIOCLIMATE):
            windows = Grid.of(dataset).windows()
            land = next((w for w in windows if np.isfinite(read_values(dataset, w)).any()), None)
            if land is None:
                return None
            for order in (BIOCLIMATE, tuple(sorted(BIOCLIMATE))):
                warmest, coldest, span = (
                    read_values(dataset, land, band=order.index(name) + 1)
                    for name in ("bio5", "bio6", "bio7")
                )
                if np.nanmedian(np.abs(warmest - coldest - span)) < 0.1:
                    return order
    raise InputError(f"The catalogue's {tile.name} does not hold WorldClim's 19 variables.")


def _download(addresses: Sequence[str], folder: Path, progress: Progress) -> list[Path]:
    """Fetch those that exist, since open sea may have no tile. At least one must."""
    import httpx2

    files = []
    for index, address in enumerate(addresses):
        path = folder / address.rpartition("/")[2]
        step = part_of(progress, index / len(addresses), (index + 1) / len(addresses))
        try:
            with httpx2.stream(
                "GET", address, timeout=TIMEOUT_SECONDS, follow_redirects=True
            ) as reply:
                if reply.status_code == 404:
                    continue
                if not reply.is_success:
                    raise InputError(f"{address} answered {reply.status_code}. Try again later.")
                size = int(reply.headers.get("Content-Length", 0)) or MAX_DOWNLOAD_BYTES
                with path.open("wb") as file:
                    for block in reply.iter_bytes():
                        if max(size, file.tell()) > MAX_DOWNLOAD_BYTES:
                            raise InputError(f"{address} is over {MAX_DOWNLOAD_BYTES:,} bytes.")
                        file.write(block)
                        step(min(file.tell() / size, 1), f"Downloading {path.name}")
        except httpx2.HTTPError as error:
            raise InputError(
                f"{address} could not be fetched ({error}). Try again later."
            ) from error
        files.append(path)
    if not files:
        raise InputError(f"The catalogue has nothing for this area: {addresses[0]} was not found.")
    return files
