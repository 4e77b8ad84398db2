"""A stored range's hull, cells and corners, as its page and endpoint show them."""

from typing import Any

from occurrences.models import TaxonRange
from occurrences.ranges.records import counted_records
from occurrences.ranges.selectors import is_due

MOST_CELLS_DRAWN = 20_000
REPORTS_NAMED_AT_A_CORNER = 5


def drawing_of(stored: TaxonRange) -> dict[str, Any]:
    """Return `hull` and `cells` as GeoJSON geometries, and `corners` with their reports."""
    if is_due(stored.taxon):
        # A kept drawing might show a place that has been hidden since.
        return _draw(stored)
    same = TaxonRange.with_public.filter(pk=stored.pk)
    if not (drawing := same.values_list("drawing", flat=True).first()):
        same.update(drawing=(drawing := _draw(stored)))
    return drawing


def _draw(stored: TaxonRange) -> dict[str, Any]:
    import shapely

    from fieldfare.ranges.shape import cell_polygons, range_shape

    def geojson(geometry: shapely.Geometry) -> dict[str, Any]:
        return shapely.transform(geometry, lambda points: points.round(6)).__geo_interface__

    records = counted_records([stored.taxon_id])
    if stored.public:
        records = records[~records["hidden"]]
    ids, x, y = (records[name].to_numpy() for name in ("id", "longitude", "latitude"))
    shape = range_shape(x, y)
    few = len(shape.cells) <= MOST_CELLS_DRAWN
    return {
        "hull": geojson(shape.hull),
        "cells": geojson(shapely.MultiPolygon(cell_polygons(shape.cells))) if few else None,
        "corners": [
            {
                "longitude": float(x[rows[0]]),
                "latitude": float(y[rows[0]]),
                "count": len(rows),
                "reports": ids[rows[:REPORTS_NAMED_AT_A_CORNER]].tolist(),
            }
            for rows in shape.corners
        ],
    }
