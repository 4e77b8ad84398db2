"""Roads, water and other vector features, measured on a grid. Lengths are in cells."""

from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from affine import Affine
from numpy.typing import NDArray
from pyproj import CRS, Transformer
from rasterio.features import rasterize
from rasterio.transform import array_bounds
from rasterio.windows import Window

from fieldfare.errors import InputError
from fieldfare.rasters.crs import WGS84, metres_per_unit
from fieldfare.rasters.grid import Grid
from fieldfare.rasters.nearest import distances
from fieldfare.rasters.terrain import Values
from fieldfare.vector_files import read_vector_layers
from fieldfare.vectors import EDGE_PIECE_METRES, crs_of

Shapes = NDArray[Any]
POINTS, LINES, POLYGONS = range(3)
# Farther off, the grid's projection distorts a shape or turns it inside out.
REACH_DEGREES = 20
# A cell's share under polygons is measured in pieces, this many to its side.
PIECES = 4


class Features:
    """Single points, lines and polygons, whose coordinates are the grid's columns and rows."""

    def __init__(self, shapes: Shapes) -> None:
        self._shapes = shapes
        self._dimensions = shapely.get_dimensions(shapes)
        self.dimensions: set[int] = set(self._dimensions.tolist())
        self._tree = shapely.STRtree(shapes)

    @classmethod
    def read(
        cls, path: Path, grid: Grid, *, crs: str | None = None, trusted: bool = False
    ) -> Features:
        layers = [
            _on_grid(_single(layer.shapes), crs_of(layer, crs, path.name), grid)
            for layer in read_vector_layers(path, name=path.name, trusted=trusted)
            if _single(layer.shapes).size
        ]
        if not any(map(len, layers)):
            raise InputError(
                f"{path.name} has no features in or near the study area. Check in a GIS that it "
                "overlaps the area, and that its coordinate system is the right one."
            )
        return cls(np.concatenate(layers))

    def without_polygons(self) -> Features:
        return Features(self._shapes[self._dimensions != POLYGONS])

    def distance(self, window: Window) -> Values:
        """Return how far each cell's centre is from the nearest feature: 0 inside a polygon."""
        if not self.dimensions:
            return np.full((window.height, window.width), np.inf)
        away = distances(self._all_segments, *map(int, window.flatten()))
        return np.where(self.covers(window), 0, away)

    def covers(self, window: Window, pieces: int = 1) -> NDArray[np.bool_]:
        """Say which centres lie in a polygon, when each cell is cut `pieces` times each way."""
        shape = window.height * pieces, window.width * pieces
        polygons = shapely.clip_by_rect(self._near(window, POLYGONS), *_around(window))
        polygons = polygons[~shapely.is_empty(polygons)]
        if not polygons.size:
            return np.zeros(shape, bool)
        origin = Affine.translation(window.col_off, window.row_off) @ Affine.scale(1 / pieces)
        return rasterize(polygons, shape, transform=origin, dtype="uint8").view(bool)

    def amount(self, window: Window) -> Values:
        """Return each cell's number of points, length of lines, or share under polygons."""
        (dimension,) = self.dimensions
        if dimension == POLYGONS:
            covered = self.covers(window, PIECES)
            return covered.reshape(window.height, PIECES, window.width, PIECES).mean(axis=(1, 3))
        segments = _segments(self._near(window, dimension))
        left, top, right, bottom = _around(window)
        low, high = np.sort(segments.reshape(-1, 2, 2), axis=1).transpose(1, 0, 2)
        segments = segments[((high >= (left, top)) & (low <= (right, bottom))).all(axis=1)]
        points, weights = _pieces(segments)
        column, row = (np.floor(points) - (window.col_off, window.row_off)).astype(int).T
        inside = (column >= 0) & (column < window.width) & (row >= 0) & (row < window.height)
        totals = np.bincount(
            (row * window.width + column)[inside],
            weights[inside] if dimension == LINES else None,
            minlength=window.height * window.width,
        )
        return totals.reshape(window.height, window.width).astype(float)

    @cached_property
    def _all_segments(self) -> Values:
        return _segments(self._shapes)

    def _near(self, window: Window, dimension: int) -> Shapes:
        found = self._tree.query(shapely.box(*_around(window)))
        return self._shapes[found[self._dimensions[found] == dimension]]


def _around(window: Window) -> tuple[int, int, int, int]:
    (top, bottom), (left, right) = window.toranges()
    return left - 1, top - 1, right + 1, bottom + 1


def _single(shapes: Shapes) -> Shapes:
    while (shapely.get_type_id(shapes) >= shapely.GeometryType.MULTIPOINT).any():
        shapes = shapely.get_parts(shapes)
    return shapes[shapely.get_num_coordinates(shapes) > 0]


def _on_grid(shapes: Shapes, crs: CRS, grid: Grid) -> Shapes:
    shapes = _within_reach(shapes, crs, grid)
    to_grid = Transformer.from_crs(crs, grid.crs, always_xy=True)
    shapes = shapely.segmentize(shapes, EDGE_PIECE_METRES / metres_per_unit(crs))
    with np.errstate(invalid="ignore"):
        shapes = shapely.transform(
            shapes, lambda x, y: ~grid.transform @ to_grid.transform(x, y), interleaved=False
        )
    return shapes[np.isfinite(shapely.bounds(shapes)).all(axis=1)]


def _within_reach(shapes: Shapes, crs: CRS, grid: Grid) -> Shapes:
    bounds = array_bounds(grid.height, grid.width, grid.transform)
    to_degrees = Transformer.from_crs(grid.crs, WGS84, always_xy=True)
    west, south, east, north = to_degrees.transform_bounds(*bounds)
    west, east = west - REACH_DEGREES, east + 360 * (west > east) + REACH_DEGREES
    south, north = max(south - REACH_DEGREES, -90), min(north + REACH_DEGREES, 90)
    if crs.is_geographic:
        boxes = [(west + turn, south, east + turn, north) for turn in (-360, 0, 360)]
    else:
        to_source = Transformer.from_crs(WGS84, crs, always_xy=True)
        boxes = [to_source.transform_bounds(west, south, east, north)]
    if not np.isfinite(boxes).all():
        return shapes
    reach = shapely.union_all(shapely.box(*np.transpose(boxes)))
    shapely.prepare(reach)
    mended = ~shapely.is_valid(shapes)
    shapes[mended] = shapely.make_valid(shapes[mended], method="structure", keep_collapsed=False)
    crossing = ~shapely.covers(reach, shapes)
    shapes[crossing] = shapely.intersection(shapes[crossing], reach)
    return _single(shapes)


def _segments(shapes: Shapes) -> Values:
    """Return a row of x0, y0, x1, y1 for each edge. A point is an edge of no length."""
    dimensions = shapely.get_dimensions(shapes)
    lines = np.concatenate([shapes[dimensions == LINES], shapely.get_rings(shapes)])
    vertices, line = shapely.get_coordinates(lines, return_index=True)
    edges = np.hstack([vertices[:-1], vertices[1:]])[line[:-1] == line[1:]]
    return np.vstack([edges, np.tile(shapely.get_coordinates(shapes[dimensions == POINTS]), 2)])


def _pieces(segments: Values) -> tuple[Values, Values]:
    """Cut each segment where it leaves a cell, and return the pieces' middles and lengths."""
    start, end = segments[:, :2], segments[:, 2:]
    step, every = end - start, np.arange(len(segments))
    owners, cuts = [every, every], [np.zeros(len(every)), np.ones(len(every))]
    for first, last in zip(start.T, end.T, strict=True):
        counts = np.abs(np.floor(last) - np.floor(first)).astype(int)
        of = np.repeat(every, counts)
        ranks = np.arange(len(of)) - (np.cumsum(counts) - counts)[of]
        borders = np.floor(np.minimum(first, last))[of] + 1 + ranks
        owners.append(of)
        cuts.append((borders - first[of]) / (last - first)[of])
    of, along = np.concatenate(owners), np.concatenate(cuts)
    order = np.lexsort((along, of))
    of, along = of[order], along[order]
    within = of[:-1] == of[1:]
    of, begins, ends = of[1:][within], along[:-1][within], along[1:][within]
    middles = start[of] + (begins + ends)[:, None] / 2 * step[of]
    return middles, (ends - begins) * np.hypot(*step.T)[of]
