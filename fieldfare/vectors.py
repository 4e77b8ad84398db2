"""Reading a study area's boundary and regions from the files that people have."""

import warnings
from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZipFile, is_zipfile

import numpy as np
import pandas as pd
import pyogrio
import shapely
from numpy.typing import NDArray
from pyogrio.errors import DataLayerError, DataSourceError
from pyproj import CRS, Transformer
from shapely.affinity import translate

from fieldfare.errors import InputError
from fieldfare.rasters.crs import WGS84, metres_per_unit, parse_crs

NAME_WORDS = ("name", "region", "county", "district", "label", "title", "nom")
ZIPPED_ENDINGS = (".shp", ".gpkg", ".geojson", ".kml")
# A straight edge on a projection is a curve in degrees.
EDGE_PIECE_METRES = 1000


@dataclass(frozen=True)
class _Features:
    areas: list[shapely.MultiPolygon]
    attributes: pd.DataFrame


def read_boundary(
    path: Path | str, *, crs: str | None = None, name: str | None = None
) -> shapely.MultiPolygon:
    """Return the union of a file's polygons: valid, flat, in WGS84 and cut at the antimeridian.

    `crs` serves only a file that declares none. `name` is what messages call the file.
    """
    return _union(_read_features(Path(path), crs, name or Path(path).name).areas)


def read_regions(
    path: Path | str, *, crs: str | None = None, name: str | None = None
) -> dict[str, shapely.MultiPolygon]:
    """Return each region by its name, as `read_boundary` would. Namesakes are joined."""
    name = name or Path(path).name
    features = _read_features(Path(path), crs, name)
    parts = defaultdict(list)
    for region, area in zip(_names(features.attributes, name), features.areas, strict=True):
        parts[region].append(area)
    return {region: _union(areas) for region, areas in parts.items()}


def _read_features(path: Path, crs: str | None, name: str) -> _Features:
    if not path.exists():
        raise InputError(f"{name} does not exist.")
    try:
        # GDAL warns of what is mended here anyway, such as open rings and measures.
        with warnings.catch_warnings(action="ignore"):
            layers = [
                pyogrio.raw.read(source, layer=layer, force_2d=True)
                for source in _sources(path)
                for layer, geometry_type in pyogrio.list_layers(source)
                if geometry_type
            ]
    except (DataSourceError, DataLayerError) as error:
        raise InputError(
            f"{name} cannot be read. Use GeoJSON, GeoPackage, KML, or a shapefile zipped "
            "together with its .shx, .dbf and .prj files."
        ) from error

    areas, rows = [], []
    for meta, _, wkb, columns in layers:
        features = [_polygons(geometry) for geometry in shapely.from_wkb(wkb, on_invalid="fix")]
        if not any(features):
            continue
        to_wgs84 = _transformer(meta["crs"], crs, features, name)
        table = pd.DataFrame(dict(zip(meta["fields"], columns, strict=True)), range(len(wkb)))
        for polygons, (_, row) in zip(features, table.iterrows(), strict=True):
            area = _union(_in_wgs84(polygon, to_wgs84, name) for polygon in polygons)
            if not area.is_empty:
                areas.append(area)
                rows.append(row)
    if not areas:
        raise InputError(f"{name} holds no polygons. An area cannot be made of points or lines.")
    return _Features(areas, pd.DataFrame(rows))


def _sources(path: Path) -> list[str]:
    """Look inside an archive, since GDAL does not search its folders."""
    if not is_zipfile(path):
        return [str(path.resolve())]
    with ZipFile(path) as archive:
        return [
            f"/vsizip/{{{path.resolve()}}}/{member}"
            for member in archive.namelist()
            if member.lower().endswith(ZIPPED_ENDINGS) and not Path(member).name.startswith(".")
        ]


def _transformer(
    declared: str | None, given: str | None, features: list[list[shapely.Polygon]], name: str
) -> Transformer:
    bounds = shapely.total_bounds([polygon for polygons in features for polygon in polygons])
    could_be_degrees = (np.abs(bounds) <= (360.1, 90.1, 360.1, 90.1)).all()

    def fits(crs: CRS) -> bool:
        return crs.is_projected or (crs.is_geographic and could_be_degrees)

    # GeoJSON claims degrees by default, even when it holds metres.
    if declared and fits(CRS(declared)) and "undefined" not in CRS(declared).name.lower():
        return Transformer.from_crs(declared, WGS84, always_xy=True)
    if given and fits(parse_crs(given)):
        return Transformer.from_crs(given, WGS84, always_xy=True)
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
        column: [value.strip() for value in values]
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
