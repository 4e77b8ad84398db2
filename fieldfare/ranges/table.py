"""The range measures of many taxa at once."""

from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from fieldfare.errors import InputError
from fieldfare.ranges.criterion_b import criterion_b
from fieldfare.ranges.globe import (
    Floats,
    Integers,
    degrees_of,
    kernel,
    latitude_span,
    longitude_span,
    place_keys,
    places_at,
)
from fieldfare.ranges.grid import AOO_CELL_KM, LOCATION_CELL_KM, fewest_cells, placements
from fieldfare.ranges.hull import greatest_distance_km, hull_about, hull_of, is_centre
from fieldfare.ranges.subpopulations import count_subpopulations, link_grid
from fieldfare.suitability.workers import results_in_order

COLUMNS = {
    "records": int,
    "places": int,
    "eoo_km2": float,
    "aoo_km2": float,
    "locations": int,
    "subpopulations": int,
    "category": str,
    "criteria": str,
    "beyond_hemisphere": bool,
    "latitude_span": float,
    "longitude_span": float,
    "greatest_distance_km": float,
    "centroid_longitude": float,
    "centroid_latitude": float,
}
# What `_measure` writes, in order. It leaves the first two NaN where the hull needs a search.
_MEASURED = (
    *("eoo_km2", "greatest_distance_km", "beyond_hemisphere", "places", "aoo_km2", "locations"),
    *("subpopulations", "latitude_span", "longitude_span", "x", "y", "z"),
)
_RECORDS_IN_A_TASK = 100_000


def range_table(taxa: ArrayLike, longitude: ArrayLike, latitude: ArrayLike) -> pd.DataFrame:
    """Return a row for each taxon, in order of taxon. docs/ranges.md defines the columns.

    The arguments have an item for each record. Taxa are names, numbers or a categorical.
    """
    keys, named = place_keys(longitude, latitude), pd.Categorical(taxa)
    codes = named.codes.astype(np.int32)
    if len(codes) != len(keys) or codes.min(initial=0) < 0:
        raise InputError("Give a taxon for each record.")
    keys, bounds = _grouped(keys, codes, len(named.categories))
    names, bounds = named.categories[np.diff(bounds) > 0], np.unique(bounds)

    cuts = np.searchsorted(bounds, [*range(0, len(keys), _RECORDS_IN_A_TASK), len(keys)])
    tasks = [bounds[first : last + 1] for first, last in pairwise(np.unique(cuts))]
    with results_in_order(lambda task: _measure_taxa(keys, task), tasks, None) as results:
        measured = np.vstack([np.empty((0, len(_MEASURED))), *results])

    table = pd.DataFrame(measured, names.rename("taxon"), _MEASURED)
    table["records"] = np.diff(bounds)
    table["eoo_km2"] = np.maximum(table["eoo_km2"], table["aoo_km2"])
    sizes = (table["eoo_km2"], table["aoo_km2"], table["locations"])
    table["category"], table["criteria"] = criterion_b(*sizes)
    table["centroid_longitude"], table["centroid_latitude"] = degrees_of(measured[:, -3:]).T
    return table[list(COLUMNS)].astype(COLUMNS).sort_index()


def _measure_taxa(keys: Integers, bounds: Integers) -> Floats:
    # Sorting finds repeats, and makes every later sum independent of the rows' order.
    for start, end in pairwise(bounds.tolist()):
        keys[start:end].sort()
    measured = np.empty((len(bounds) - 1, len(_MEASURED)))
    grids = (placements(AOO_CELL_KM), placements(LOCATION_CELL_KM), *link_grid())
    _measure(keys, bounds, measured, *grids)
    for taxon in np.flatnonzero(np.isnan(measured[:, 0])):
        places = places_at(keys[bounds[taxon] : bounds[taxon + 1]])
        hull = hull_of(places)
        distance = greatest_distance_km(places.vectors, hull.corners)
        measured[taxon, :3] = hull.km2, distance, hull.beyond_hemisphere
    return measured


@kernel
def _measure(
    keys: Integers,
    bounds: Integers,
    measured: Floats,
    aoo_columns: Integers,
    location_columns: Integers,
    link_columns: Integers,
    link_reaches: Floats,
) -> None:
    for taxon in range(len(measured)):
        own, row = keys[bounds[taxon] : bounds[taxon + 1]], measured[taxon]
        places = places_at(own)
        row[0] = row[1] = np.nan
        if is_centre(places.vectors, places.mean):
            corners, row[0] = hull_about(places.vectors, places.mean)
            row[1] = greatest_distance_km(places.vectors, corners)
        row[2], row[3] = False, len(places.turns)
        row[4] = fewest_cells(places, AOO_CELL_KM, aoo_columns)[0] * AOO_CELL_KM**2
        row[5] = fewest_cells(places, LOCATION_CELL_KM, location_columns)[0]
        row[6] = count_subpopulations(places, link_columns, link_reaches)
        row[7], row[8] = latitude_span(own), longitude_span(places)
        row[9], row[10], row[11] = places.mean[0], places.mean[1], places.mean[2]


@kernel
def _grouped(keys: Integers, codes: np.ndarray, taxa: int) -> tuple[Integers, Integers]:
    """Return the keys taxon by taxon, with where each taxon starts and the last one ends."""
    bounds, grouped = np.zeros(taxa + 1, np.int64), np.empty(len(keys), np.int64)
    for code in codes:
        bounds[code] += 1
    for taxon in range(taxa):
        bounds[taxon + 1] += bounds[taxon]
    for index in range(len(keys)):
        bounds[codes[index]] -= 1
        grouped[bounds[codes[index]]] = keys[index]
    return grouped, bounds
