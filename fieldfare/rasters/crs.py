"""Coordinate systems as users name them."""

from pyproj import CRS
from pyproj.exceptions import CRSError

from fieldfare.errors import InputError

WGS84 = "EPSG:4326"
EQUATORIAL_RADIUS = 6_378_137


def parse_crs(text: str) -> CRS:
    """Read what a user typed, which may have come from a page and so must name no file."""
    from fieldfare.uploads import check_crs_names_no_file, naming

    with naming(text):
        check_crs_names_no_file(text)
    try:
        crs = CRS.from_user_input(text)
    except CRSError:
        crs = None
    if crs is None or not (crs.is_geographic or crs.is_projected):
        raise InputError(f"{text} is not a known coordinate system. Give a code like EPSG:26912.")
    return crs


def metres_per_unit(crs: CRS) -> float:
    """Return the length of the CRS's unit. An angle is measured along the equator."""
    factor = crs.axis_info[0].unit_conversion_factor
    return factor * EQUATORIAL_RADIUS if crs.is_geographic else factor
