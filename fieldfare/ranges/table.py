"""The range measures of many taxa at once."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numba import njit
from numpy.typing import ArrayLike

from fieldfare.errors import InputError
from fieldfare.ranges.criterion_b import criterion_b
from fieldfare.ranges.globe import (
    Floats,
    Integers,
    degrees_of,
    latitude_span,
    longitude_span,
    place_keys,
    places_at,
)
from fieldfare.ranges.grid import AOO_CELL_KM, LOCATION_CELL_KM, fewest_cells
from fieldfare.ranges.hull import greatest_distance_km, hull_of
from fieldfare.ranges.subpopulations import count_subpopulations


class _Measures(NamedTuple):
    records: int
    places: int
    eoo_km2: float
    aoo_km2: float
    locations: int
    subpopulations: int
    category: str
    criteria: str
    beyond_hemisphere: bool
    latitude_span: float
    longitude_span: float
    greatest_distance_km: float


_CENTROID = ["centroid_longitude", "centroid_latitude"]
COLUMNS = (*_Measures._fields, *_CENTROID)


def range_table(taxa: ArrayLike, longitude: ArrayLike, latitude: ArrayLike) -> pd.DataFrame:
    """Return a row for each taxon, in order of taxon. docs/ranges.md defines the columns.

    The arguments have an item for each record. Taxa are names, numbers or a categorical.
    """
    keys = place_keys(longitude, latitude)
    codes, names = pd.factorize(pd.Series(taxa, copy=False))
    if len(codes) != len(keys) or (codes < 0).any():
        raise InputError("Give a taxon for each record.")
    ends = np.cumsum(np.bincount(codes))
    keys = _grouped(keys, codes, ends.copy())
    means = np.empty((len(names), 3))
    rows = [
        _measure(keys[start:end], mean)
        for start, end, mean in zip(np.append(0, ends), ends, means, strict=False)
    ]
    index = pd.Index(np.asarray(names), name="taxon")
    table = pd.DataFrame(rows, index, _Measures._fields).astype(_Measures.__annotations__)
    table[_CENTROID] = degrees_of(means)
    return table.sort_index()


def _measure(keys: Integers, mean: Floats) -> _Measures:
    """Measure one taxon, and write its places' mean direction to `mean`."""
    # Sorting finds repeats, and makes every later sum independent of the rows' order.
    keys.sort()
    places = places_at(keys)
    mean[:] = places.total
    hull = hull_of(places)
    aoo = fewest_cells(places, AOO_CELL_KM)[0] * AOO_CELL_KM**2
    eoo = max(hull.km2, aoo)
    locations = fewest_cells(places, LOCATION_CELL_KM)[0]
    return _Measures(
        len(keys),
        len(places.turns),
        eoo,
        aoo,
        locations,
        count_subpopulations(places),
        *criterion_b(eoo, aoo, locations),
        hull.beyond_hemisphere,
        latitude_span(keys),
        longitude_span(places),
        greatest_distance_km(places.vectors, hull),
    )


@njit(cache=True, nogil=True)
def _grouped(keys: Integers, codes: Integers, ends: Integers) -> Integers:
    grouped = np.empty(len(keys), np.int64)
    for index in range(len(keys)):
        ends[codes[index]] -= 1
        grouped[ends[codes[index]]] = keys[index]
    return grouped
