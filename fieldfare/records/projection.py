"""Bring coordinates from their own system or datum to WGS84."""

import re
from typing import TYPE_CHECKING

from fieldfare.errors import InputError
from fieldfare.records.column import Floats
from fieldfare.records.sources import header_key
from fieldfare.uploads import check_crs_names_no_file, naming

if TYPE_CHECKING:
    from pyproj import CRS

WGS84 = "EPSG:4326"

_DATUMS = {
    WGS84: "wgs84 wgs1984 worldgeodeticsystem1984 4326 epsg4326",
    "EPSG:4267": "nad27 nad1927 northamericandatum1927 northamerican1927",
    "EPSG:4269": "nad83 nad1983 northamericandatum1983 northamerican1983 nad83wgs84 wgs84nad83",
    "EPSG:4322": "wgs72",
    "EPSG:4277": "osgb36 osgb1936",
    "EPSG:4230": "ed50",
    "EPSG:4258": "etrs89",
    "EPSG:4202": "agd66",
    "EPSG:4203": "agd84",
    "EPSG:4283": "gda94",
    "EPSG:7844": "gda2020",
    "EPSG:4272": "nzgd49",
    "EPSG:4167": "nzgd2000",
    "EPSG:4618": "sad69",
    "EPSG:4674": "sirgas2000",
    "": "unknown notrecorded notrecordedforcedwgs84 none other",
}
_DATUM_CODES = {key: code for code, keys in _DATUMS.items() for key in keys.split()}


def datum_code(text: str) -> str | None:
    """Return the system that a cell names: empty if it names none, and None if it is unknown.

    A cell's text never reaches PROJ, whose definitions can name files.
    """
    key = header_key(text)
    if not key or key in _DATUM_CODES:
        return _DATUM_CODES.get(key, "")
    from pyproj import CRS
    from pyproj.exceptions import CRSError

    if not (number := re.fullmatch(r"(?:epsg)?(\d{4,5})", key)):
        return None
    try:
        system = CRS.from_epsg(number[1])
    except CRSError:
        return None
    return f"EPSG:{number[1]}" if system.is_geographic or system.is_projected else None


def is_projected(crs: str) -> bool:
    return crs != WGS84 and _system(crs).is_projected


def to_wgs84(x: Floats, y: Floats, crs: str) -> tuple[Floats, Floats]:
    if crs == WGS84:
        return x, y
    from pyproj import Transformer
    from pyproj.exceptions import ProjError

    try:
        transformer = Transformer.from_crs(_system(crs), WGS84, always_xy=True)
    except ProjError as error:
        raise InputError(f"'{crs[:60]}' cannot be converted to WGS84. Check --crs.") from error
    return transformer.transform(x, y)


def _system(crs: str) -> CRS:
    from pyproj import CRS
    from pyproj.exceptions import CRSError

    with naming(f"'{crs[:60]}'"):
        check_crs_names_no_file(crs)
    try:
        return CRS.from_user_input(crs)
    except CRSError as error:
        raise InputError(
            f"'{crs[:60]}' is not a coordinate system. Give --crs a code such as EPSG:26912."
        ) from error
