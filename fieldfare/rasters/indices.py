"""Spectral indices. A zero denominator gives no value."""

import numpy as np

from fieldfare.errors import InputError
from fieldfare.rasters.terrain import Values

# Glint and cloud can reflect more than 1, but never this much.
MAX_REFLECTANCE = 10


def ratio(numerator: Values, denominator: Values) -> Values:
    return numerator / np.where(denominator == 0, np.nan, denominator)


def ndvi(nir: Values, red: Values) -> Values:
    return ratio(nir - red, nir + red)


def evi2(nir: Values, red: Values) -> Values:
    if (nir > MAX_REFLECTANCE).any() or (red > MAX_REFLECTANCE).any():
        raise InputError(
            f"EVI2 needs reflectance from 0 to 1, but these bands reach "
            f"{np.nanmax([nir, red]):g}. Give their scale and offset, such as --scale 0.0001."
        )
    return 2.5 * ratio(nir - red, nir + 2.4 * red + 1)


def ndwi(nir: Values, swir: Values) -> Values:
    """Return Gao's index of water in vegetation, not McFeeters's of open water."""
    return ratio(nir - swir, nir + swir)


def bsi(swir: Values, red: Values, nir: Values, blue: Values) -> Values:
    return ratio(swir + red - nir - blue, swir + red + nir + blue)
