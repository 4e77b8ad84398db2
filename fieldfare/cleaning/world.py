"""Land, country centroids and capitals. data/README.md has their sources and licences."""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray

LAND = Path(__file__).parent / "data" / "land.npz"
PLACES = LAND.with_name("places.csv")
STEPS_PER_DEGREE = 500
# The stored land reaches this far out to sea.
COAST_KM = 5


@cache
def land() -> shapely.MultiPolygon:
    with np.load(LAND) as stored:
        points = stored["steps"].cumsum(axis=0) / STEPS_PER_DEGREE
        offsets = stored["rings"], stored["polygons"]
    polygons = shapely.from_ragged_array(shapely.GeometryType.POLYGON, points, offsets)
    return shapely.multipolygons(polygons)


@cache
def places(kind: str) -> NDArray[np.float64]:
    """Return the longitude and latitude of each `centroid` or `capital`."""
    table = pd.read_csv(PLACES)
    return table.loc[table["kind"] == kind, ["longitude", "latitude"]].to_numpy()
