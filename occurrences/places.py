"""Conditions on where a report from `observations_for` is shown to be."""

import math

from django.contrib.gis.geos import GEOSGeometry, Point, Polygon
from django.contrib.gis.measure import Distance
from django.db.models import Case, Q, When
from django.db.models.lookups import IsNull

SHORTEST_DEGREE_KM = 110.5


def box(west: float, south: float, east: float, north: float) -> Polygon:
    shape = Polygon.from_bbox((west, south, east, north))
    shape.srid = 4326
    return shape


def shown_in(shape: GEOSGeometry) -> Q:
    return _indexed(box(*shape.extent)) & _unestimated(Q(shown_point__intersects=shape))


def shown_near(place: Point, km: float) -> Q:
    up = km / SHORTEST_DEGREE_KM
    across = up / math.cos(math.radians(min(abs(place.y) + up, 90)))
    west, east = (place.x - across, place.x + across)
    if west < -180 or east > 180:
        west, east = -180, 180
    bounds = box(west, place.y - up, east, place.y + up)
    return _indexed(bounds) & _unestimated(Q(shown_point__distance_lte=(place, Distance(km=km))))


def _unestimated(condition: Q) -> Q:
    """Hide a condition from the planner, which would take it to leave almost no candidate.

    It would then sort all the reports of a crowded place to find the latest few.
    """
    return Q(IsNull(Case(When(condition, then=True)), False))


def _indexed(bounds: Polygon) -> Q:
    """Let the indexes find candidates. It holds for all that are shown in `bounds`, and more."""
    return Q(point__bboverlaps=bounds) | Q(hidden=True, public_point__bboverlaps=bounds)
