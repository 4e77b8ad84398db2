"""Reading a study area's boundary and regions from the files that people have."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray
from pyproj import CRS, Transformer
from shapely.affinity import translate

from fieldfare.errors import InputError
from fieldfare.rasters.crs import WGS84, metres_per_unit, parse_crs
from fieldfare.vector_files import VectorLayer, read_vector_layers

NAME_WORDS = ("name", "region", "county", "district", "label", "title", "nom")
# A straight edge on a projection is a curve in degrees.
EDGE_PIECE_METRES = 1000
# More than the equator measures in feet. Edges beyond it would be cut into endless pieces.
LARGEST_COORDINATE = 2e8


@dataclass(frozen=True)
class Features:
    areas: list[shapely.MultiPolygon]
    attributes: pd.DataFrame


def read_boundary(
    path: Path | str, *, crs: str | None = None, name: str | None = None, trusted: bool = False
) -> shapely.MultiPolygon:
    """Return the union of a file's polygons: valid, flat, in WGS84 and cut at the antimeridian.

    `crs` serves only a file that declares none. `name` is what messages call the file.
    A `trusted` file may have any format, even one that points at other files. No upload is.
    """
    return _union(read_areas(Path(path), crs, name or Path(path).name, trusted).areas)


def read_regions(
    path: Path | str, *, crs: str | None = None, name: str | None = None, trusted: bool = False
) -> dict[str, shapely.MultiPolygon]:
    """Return each region by its name, as `read_boundary` would. Namesakes are joined."""
    name = name or Path(path).name
    features = read_areas(Path(path), crs, name, trusted)
    parts = defaultdict(list)
    for region, area in zip(_names(features.attributes, name), features.areas, strict=True):
        parts[region].append(area)
    return {region: _union(areas) for region, areas in parts.items()}


def read_areas(path: Path, crs: str | None, name: str, trusted: bool) -> Features:
    areas, rows = [], []
    for layer in read_vector_layers(path, name=name, trusted=trusted):
        features = [_polygons(geometry) for geometry in layer.shapes]
        if not any(features):
            continue
        to_wgs84 = Transformer.from_crs(crs_of(layer, crs, name), WGS84, always_xy=True)
        for polygons, (_, row) in zip(features, layer.attributes.iterrows(), strict=True):
            area = _union(_in_wgs84(polygon, to_wgs84, name) for polygon in polygons)
            if not area.is_empty:
                areas.append(area)
                rows.append(row)
    if not areas:
        raise InputError(f"{name} holds no polygons. An area cannot be made of points or lines.")
    return Features(areas, pd.DataFrame(rows))


def crs_of(layer: VectorLayer, given: str | None, name: str) -> CRS:
    """Return the coordinate system that a layer declares, if it can be right, or else `given`."""
    declared, bounds = layer.crs, shapely.total_bounds(layer.shapes)
    if np.abs(bounds).max() > LARGEST_COORDINATE:
        raise InputError(f"{name} lies outside the range of any coordinate system.")
    could_be_degrees = (np.abs(bounds) <= (360.1, 90.1, 360.1, 90.1)).all()

    def fits(crs: CRS) -> bool:
        return crs.is_projected or (crs.is_geographic and could_be_degrees)

    # GeoJSON claims degrees by default, even when it holds metres.
    if declared and fits(CRS(declared)) and "undefined" not in CRS(declared).name.lower():
        return CRS(declared)
    if given and fits(parse_crs(given)):
        return parse_crs(given)
    if declared or given:
        raise InputError(
            f"The coordinates in {name} are not longitudes and latitudes. Check their order, "
            "or pass --crs with their coordinate system, for example --crs EPSG:26912."
        )
    raise InputError(
        f"{name} does not say which coordinate system it uses. "
        "Include its .prj file, or pass --crs, for example --crs EPSG:4326."
    )


def _in_wgs84(polygon: shapely.Polygon, to_wgs84: Transformer, name: str) -> shapely.Geometry:
    areas = []
    crs = to_wgs84.source_crs
    for ring in shapely.get_rings(polygon):
        if crs and crs.is_projected:
            ring = shapely.segmentize(ring, EDGE_PIECE_METRES / metres_per_unit(crs))
        longitude, latitude = to_wgs84.transform(*shapely.get_coordinates(ring).T)
        if not np.isfinite([longitude, latitude]).all():
            raise InputError(f"{name} lies outside the range of its coordinate system.")
        areas.append(_enclosed(longitude, latitude))
    shell, *holes = areas
    return shell.difference(shapely.union_all(holes)) if holes else shell


def _enclosed(longitude: NDArray[np.float64], latitude: NDArray[np.float64]) -> shapely.Geometry:
    """Return the valid area inside a ring, between 180° W and 180° E."""
    # An edge takes the short way round, unless it spans the whole map, as a world box's does.
    steps = np.diff(longitude, prepend=longitude[0])
    turns = np.where(np.isclose(np.abs(steps), 360), 0, np.round(steps / 360))
    if turns.any():
        turns = np.round(steps / 360)
    points = np.column_stack([longitude - 360 * np.cumsum(turns), latitude])
    if turns.sum():
        pole = np.copysign(90, latitude.mean())
        points = np.vstack([points, (points[-1, 0], pole), (points[0, 0], pole)])
    area = shapely.make_valid(shapely.Polygon(points), method="structure", keep_collapsed=False)
    if np.abs(points[:, 0]).max() <= 180:
        return area
    world = shapely.box(-180, -90, 180, 90)
    return _union(translate(area, shift).intersection(world) for shift in (-360, 0, 360))


def _polygons(geometry: shapely.Geometry | None) -> list[shapely.Polygon]:
    if isinstance(geometry, shapely.Polygon):
        return [] if geometry.is_empty else [geometry]
    return [polygon for part in getattr(geometry, "geoms", ()) for polygon in _polygons(part)]


def _union(geometries: Iterable[shapely.Geometry]) -> shapely.MultiPolygon:
    return shapely.MultiPolygon(_polygons(shapely.union_all(list(geometries))))


def _names(attributes: pd.DataFrame, name: str) -> list[str]:
    """Choose among the text columns that are filled in for every region."""
    texts = {
        column: [value.replace("\0", "").strip() for value in values]
        for column, values in attributes.items()
        if all(isinstance(value, str) and value.strip() for value in values)
    }
    if not texts:
        raise InputError(f"{name} has no column that names every region. Add one called name.")

    def promise(column: Hashable) -> tuple[int, ...]:
        heading, values = str(column).lower(), texts[column]
        worded = not any(value.isdigit() for value in values)
        # STATE_NAME beside COUNTY_NAME loses by having fewer distinct values.
        named = any(word in heading for word in NAME_WORDS)
        return heading == "name", worded, named, len(set(values))

    return texts[max(texts, key=promise)]
