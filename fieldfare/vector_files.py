"""The shapes in a vector file, as it gives them.

GDAL picks its driver by content, and some drivers follow references to other files and to URLs.
So it sees only a shapefile or a GeoPackage that was checked first, unless the file is trusted.
"""

import json
import re
import shutil
import warnings
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pyogrio
import shapely
from numpy.typing import NDArray
from pyogrio.errors import DataLayerError, DataSourceError

from fieldfare.errors import InputError
from fieldfare.rasters.crs import WGS84
from fieldfare.records.projection import datum_code
from fieldfare.records.vector import SHAPEFILE_START, checked_geopackage
from fieldfare.uploads import ZIP_STARTS, check_crs_names_no_file, naming, start_of, unzip

ZIPPED_ENDINGS = (".shp", ".gpkg", ".geojson", ".kml")
SHAPEFILE_SIDECARS = (".shx", ".dbf", ".prj", ".cpg")
# What parsers raise when a file is not what it seemed.
MALFORMED = (
    *(DataSourceError, DataLayerError, ElementTree.ParseError, shapely.errors.ShapelyError),
    *(ValueError, LookupError, TypeError, AttributeError, RecursionError),
)


@dataclass(frozen=True)
class VectorLayer:
    shapes: NDArray[Any]
    attributes: pd.DataFrame
    crs: str | None


def read_vector_layers(path: Path, *, name: str, trusted: bool = False) -> list[VectorLayer]:
    """Read GeoJSON, KML, GeoPackage and shapefiles, zipped or not; if `trusted`, any format."""
    if not path.exists():
        raise InputError(f"{name} does not exist.")
    try:
        # GDAL warns of what is mended later anyway, such as open rings and measures.
        with (
            TemporaryDirectory() as scratch,
            warnings.catch_warnings(action="ignore"),
            naming(name),
        ):
            files = [path]
            if path.is_file() and start_of(path).startswith(ZIP_STARTS):
                members = unzip(path, Path(scratch))
                files = [file for file in members if file.suffix.lower() in ZIPPED_ENDINGS]
            if trusted:
                return [layer for file in files or [path] for layer in _read_any(file)]
            return [_read_checked(file, Path(mkdtemp(dir=scratch))) for file in files]
    except MALFORMED as error:
        raise InputError(
            f"{name} cannot be read. Use GeoJSON, GeoPackage, KML, or a shapefile zipped "
            "together with its .shx, .dbf and .prj files."
        ) from error


def _read_any(path: Path) -> list[VectorLayer]:
    layers = pyogrio.list_layers(path.resolve())
    return [_read_with_gdal(path.resolve(), layer) for layer, has_shapes in layers if has_shapes]


def _read_with_gdal(path: Path, layer: str | None = None) -> VectorLayer:
    meta, _, wkb, columns = pyogrio.raw.read(path, layer=layer, force_2d=True)
    table = pd.DataFrame(dict(zip(meta["fields"], columns, strict=True)), range(len(wkb)))
    return VectorLayer(shapely.from_wkb(wkb, on_invalid="fix"), table, meta["crs"])


def _read_checked(path: Path, scratch: Path) -> VectorLayer:
    start = start_of(path)
    if start.startswith(SHAPEFILE_START):
        layer = _read_shapefile(path, scratch)
    elif start.startswith(b"SQLite format 3\0"):
        layer = _read_with_gdal(*checked_geopackage(path, scratch))
    elif start.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{"):
        layer = _read_geojson(path)
    else:
        layer = _read_kml(path)
    check_crs_names_no_file(layer.crs)
    return layer


def _read_shapefile(path: Path, scratch: Path) -> VectorLayer:
    shutil.copyfile(path, scratch / "features.shp")
    for part in path.parent.iterdir():
        ending = part.suffix.lower()
        if part.stem.lower() == path.stem.lower() and ending in SHAPEFILE_SIDECARS:
            if ending == ".prj":
                check_crs_names_no_file(part.read_text("latin-1"))
            shutil.copyfile(part, scratch / f"features{ending}")
    return _read_with_gdal(scratch / "features.shp")


def _read_geojson(path: Path) -> VectorLayer:
    document = json.loads(path.read_bytes())
    features = document["features"] if document["type"] == "FeatureCollection" else [document]
    crs: str | None = WGS84
    if document.get("crs"):
        named = str(document["crs"]["properties"].get("name"))
        crs = WGS84 if named.endswith("CRS84") else datum_code(re.split("[:/]", named)[-1])
        if not crs or document["crs"].get("type") != "name":
            raise InputError("its coordinate system is not an EPSG code. Save it in WGS84.")
    geometries = [feature.get("geometry", feature) for feature in features]
    shapes = [shapely.geometry.shape(geometry) if geometry else None for geometry in geometries]
    table = pd.DataFrame([feature.get("properties") or {} for feature in features])
    return VectorLayer(shapely.force_2d(np.array(shapes, object)), table, crs)


def _read_kml(path: Path) -> VectorLayer:
    document = ElementTree.parse(path).getroot()
    if document.tag.rpartition("}")[2] != "kml":
        raise ValueError(document.tag)
    shapes, rows = [], []
    for mark in document.iterfind(".//{*}Placemark"):
        parts: list[shapely.Geometry] = []
        for polygon in mark.iterfind(".//{*}Polygon"):
            (shell,) = _kml_points(polygon, "outerBoundaryIs")
            parts.append(shapely.Polygon(shell, _kml_points(polygon, "innerBoundaryIs")))
        parts += map(shapely.LineString, _kml_points(mark, "LineString"))
        parts += map(shapely.MultiPoint, _kml_points(mark, "Point"))
        shapes.append(shapely.GeometryCollection(parts))
        data = {item.get("name"): item.text for item in mark.iterfind(".//{*}SimpleData")}
        rows.append({"name": mark.findtext("{*}name")} | data)
    return VectorLayer(np.array(shapes, object), pd.DataFrame(rows), WGS84)


def _kml_points(parent: ElementTree.Element, tag: str) -> list[NDArray[np.float64]]:
    texts = (element.text or "" for element in parent.iterfind(f".//{{*}}{tag}//{{*}}coordinates"))
    return [
        np.array([point.split(",")[:2] for point in re.sub(r",\s+", ",", text).split()], float)
        for text in texts
    ]
