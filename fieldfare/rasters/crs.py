"""Coordinate systems as users name them."""

from pyproj import CRS
from pyproj.exceptions import CRSError

from fieldfare.errors import InputError

WGS84 = "EPSG:4326"


def parse_crs(text: str) -> CRS:
    try:
        crs = CRS.from_user_input(text)
    except CRSError:
        crs = None
    if crs is None or not (crs.is_geographic or crs.is_projected):
        raise InputError(f"{text} is not a known coordinate system. Give a code like EPSG:26912.")
    return crs
