"""One taxon's hull and occupied cells as geometry, and the records that hold up the hull."""

from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely.affinity import translate

from fieldfare.ranges.globe import RADIUS_KM, Floats, Integers, degrees_of, place_keys, places_at
from fieldfare.ranges.grid import AOO_CELL_KM, occupied_cells
from fieldfare.ranges.hull import hull_of

WORLD = shapely.box(-180, -90, 180, 90)
_EDGE_STEP = 20 / RADIUS_KM
_LONGITUDE_STEP = 1.0
_ROUNDING = 1e-12


@dataclass(frozen=True)
class Shape:
    """Geometry is in degrees, and is cut at the antimeridian."""

    # Empty where the points span no area.
    hull: shapely.MultiPolygon
    # West, south, east and north of the cells that the AOO counts. See `cell_polygons`.
    cells: Floats
    # For each corner of the hull, the positions of the records that are there.
    corners: list[Integers]


def range_shape(longitude: ArrayLike, latitude: ArrayLike) -> Shape:
    keys = place_keys(longitude, latitude)
    if not len(keys):
        return Shape(shapely.MultiPolygon(), np.empty((0, 4)), [])
    order = np.argsort(keys, kind="stable")
    starts = np.append(np.unique(keys[order], return_index=True)[1], len(keys))
    places = places_at(keys[order])
    hull = hull_of(places)
    corners = hull.corners
    if hull.beyond_hemisphere:
        outline = WORLD if hull.km2 else shapely.Polygon()
    else:
        corners = corners[_bends(places.vectors[corners])]
        outline = _outline(places.vectors[corners]) if len(corners) > 2 else shapely.Polygon()
    return Shape(
        _polygons(outline),
        occupied_cells(places, AOO_CELL_KM),
        [order[starts[corner] : starts[corner + 1]] for corner in corners],
    )


def cell_polygons(cells: Floats) -> list[shapely.Polygon]:
    """Return a box for each cell, and two for one on the antimeridian."""
    cut = cells[cells[:, 0] < -180] + (360, 0, 360, 0)
    boxes = np.clip(np.vstack([cells, cut]), -180, 180)
    return list(shapely.box(*boxes.T))


def _bends(corners: Floats) -> np.ndarray:
    """Say which corners are more than a rounding error off the line between their neighbours."""
    back, on = np.roll(corners, 1, axis=0) - corners, np.roll(corners, -1, axis=0) - corners
    off_line = np.abs((np.cross(back, on) * corners).sum(axis=1))
    between = (back * on).sum(axis=1) < 0
    return ~between | (off_line > _ROUNDING * np.linalg.norm(on - back, axis=1))


def _outline(corners: Floats) -> shapely.Geometry:
    ring = _densified(corners)
    x, y = degrees_of(ring).T
    x = np.unwrap(x, period=360)
    if abs(x[-1] - x[0]) > 180:
        # It goes round a pole. The corners run clockwise, so westwards round the north one.
        pole = 90 if x[-1] < x[0] else -90
        x, y = np.append(x, [x[-1], x[0]]), np.append(y, [pole, pole])
    whole = shapely.make_valid(shapely.Polygon(np.column_stack([x, y]).round(9)))
    parts = [WORLD & translate(whole, turn) for turn in (-360, 0, 360)]
    return shapely.union_all(parts, grid_size=1e-7)


def _densified(corners: Floats) -> Floats:
    """Return a closed ring along great circles, in steps that look straight in degrees."""
    ring = np.vstack([corners, corners[:1]])
    while True:
        lengths = np.linalg.norm(np.diff(ring, axis=0), axis=1)
        turns = np.abs((np.diff(degrees_of(ring)[:, 0]) + 180) % 360 - 180)
        long = np.flatnonzero((lengths > _EDGE_STEP) | (turns > _LONGITUDE_STEP) & (lengths > 1e-9))
        if not len(long):
            return ring
        middles = ring[long] + ring[long + 1]
        ring = np.insert(ring, long + 1, middles / np.linalg.norm(middles, axis=1)[:, None], axis=0)


def _polygons(geometry: shapely.Geometry) -> shapely.MultiPolygon:
    parts = [part for part in shapely.get_parts(geometry) if part.area > 0]
    return shapely.orient_polygons(shapely.MultiPolygon(parts))
