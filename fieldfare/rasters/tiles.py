"""Web map tiles of a raster."""

from io import BytesIO
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

from fieldfare.errors import InputError
from fieldfare.rasters.legends import LEGENDS, Legend

__all__ = ["LEGENDS", "render_tile"]

TILE_SIDE = 256
MAX_ZOOM = 24


def render_tile(
    path: Path | str,
    z: int,
    x: int,
    y: int,
    *,
    style: str,
    value_range: tuple[float, float] | None = None,
) -> bytes:
    """Return a Web Mercator PNG, clear where there is no value. A ramp spans 0 to 1 by default."""
    if style not in LEGENDS:
        raise InputError(f"There is no map style {style}. The styles are {', '.join(LEGENDS)}.")
    values = _read_tile(path, z, x, y)
    shown = ~np.isnan(values)
    pixels = np.zeros((TILE_SIDE, TILE_SIDE, 4), np.uint8)
    pixels[shown] = _colours(values[shown], LEGENDS[style], value_range or (0, 1))
    png = BytesIO()
    Image.fromarray(pixels).save(png, "PNG")
    return png.getvalue()


def _read_tile(path: Path | str, z: int, x: int, y: int) -> NDArray[np.float64]:
    # These are slow to import, and only a process that draws a tile needs them.
    from rio_tiler.io import Reader

    from fieldfare.rasters.source import LARGEST_REAL_VALUE

    if 0 <= z <= MAX_ZOOM and 0 <= x < 2**z and 0 <= y < 2**z:
        with Reader(str(path)) as reader:
            if _may_overlap(reader.get_geographic_bounds("EPSG:4326"), reader.tms.bounds(x, y, z)):
                image = reader.part(
                    reader.tms.xy_bounds(x, y, z),
                    dst_crs=reader.tms.rasterio_crs,
                    bounds_crs=reader.tms.rasterio_crs,
                    indexes=1,
                    width=TILE_SIDE,
                    height=TILE_SIDE,
                    unscale=True,
                    resampling_method="nearest",
                    reproject_method="nearest",
                )
                values = image.array[0].astype(np.float64).filled(np.nan)
                return np.where(np.abs(values) <= LARGEST_REAL_VALUE, values, np.nan)
    return np.full((TILE_SIDE, TILE_SIDE), np.nan)


def _may_overlap(raster: tuple[float, ...], tile: tuple[float, ...]) -> bool:
    """Compare bounds in degrees. rio-tiler's own test fails across the antimeridian."""
    west, south, east, north = raster
    if west > east:
        east += 360
    meets = any(tile[0] + turn < east and tile[2] + turn > west for turn in (-360, 0, 360))
    return meets and tile[1] < north and tile[3] > south


def _colours(
    values: NDArray[np.float64], legend: Legend, value_range: tuple[float, float]
) -> NDArray[np.float64]:
    palette = np.array([ImageColor.getcolor(colour, "RGBA") for colour in legend.colours], float)
    if not legend.ramp:
        return palette[np.mod(np.round(values), len(palette)).astype(int)]
    stops = np.linspace(*value_range, len(palette))
    return np.column_stack([np.interp(values, stops, channel) for channel in palette.T]).round()
