"""Tables in GeoJSON, GeoPackage and shapefiles. A feature is a row."""

import json
import re
import shutil
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from fieldfare.errors import InputError
from fieldfare.records.column import Column
from fieldfare.records.limits import check_rows
from fieldfare.records.projection import WGS84, datum_code
from fieldfare.records.table import Cells, Table, cell_text
from fieldfare.records.unpack import Archive
from fieldfare.uploads import check_crs_names_no_file

SHAPEFILE_START = b"\0\0\x27\x0a"
_SHAPEFILE_HEADER_LENGTH = 10
_GEOMETRY_HEADERS = ("geometry (x)", "geometry (y)")
_SPATIAL_INDEX = re.compile(
    r'CREATE VIRTUAL TABLE ("[^"]+"|\w+) USING rtree ?\([\w, ]+\)', re.IGNORECASE
)


def open_geojson(path: Path) -> Table:
    # Not through GDAL, which would fetch a coordinate system that the file gives as a link.
    import shapely

    try:
        document = json.loads(path.read_bytes())
        features = [document] if document["type"] == "Feature" else document["features"]
        properties = [dict(feature.get("properties") or {}) for feature in features]
        shapes = [json.dumps(feature.get("geometry")) for feature in features]
        crs_name = str(document["crs"]["properties"]["name"]) if document.get("crs") else None
    except (ValueError, RecursionError) as error:
        raise InputError(f"it is not valid JSON ({error}).") from error
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError(
            "it is not a GeoJSON collection of features with a named coordinate system or none."
        ) from error

    def column(header: str) -> pa.Array:
        return pa.array([cell_text(row.get(header)) for row in properties], pa.string())

    headers = tuple(dict.fromkeys(key for row in properties for key in row))
    geometries = shapely.from_geojson(np.array(shapes, dtype=object), on_invalid="ignore")
    return _feature_table(headers, column, geometries, crs_name and _named_crs(crs_name))


def open_geopackage(path: Path, scratch: Path) -> Table:
    copy, layer = checked_geopackage(path, scratch)
    return _open_with_gdal(copy, layer=layer)


def checked_geopackage(path: Path, scratch: Path) -> tuple[Path, str]:
    """Return a copy that is safe to give to GDAL, and the name of its one layer."""
    copy = Path(shutil.copyfile(path, scratch / "records.gpkg"))
    try:
        with closing(sqlite3.connect(copy)) as database:
            stored = _stored_tables(database)
            for system in database.execute("SELECT * FROM gpkg_spatial_ref_sys"):
                for text in system:
                    check_crs_names_no_file(str(text))
            listed = "SELECT table_name FROM gpkg_contents WHERE data_type = 'features'"
            layers = [name for (name,) in database.execute(listed) if name in stored]
    except sqlite3.Error as error:
        raise InputError(f"it cannot be read as a GeoPackage ({error}).") from error
    if len(layers) != 1:
        names = ", ".join(layers) or "none"
        raise InputError(f"it must have one layer of features, but has: {names}.")
    return copy, layers[0]


def _stored_tables(database: sqlite3.Connection) -> set[str]:
    """Refuse views and virtual tables that GDAL could run, since they may read other files."""
    # SQLite's own reading of each table's kind, which a file cannot misstate.
    kinds = dict(database.execute("SELECT name, type FROM pragma_table_list"))
    for name, kind in kinds.items():
        definitions = database.execute(
            "SELECT CAST(sql AS TEXT) FROM sqlite_master WHERE name = ? COLLATE NOCASE", [name]
        ).fetchall()
        is_index = definitions and all(_SPATIAL_INDEX.fullmatch(str(s)) for (s,) in definitions)
        is_gdals = name.lower().startswith(("gpkg", "rtree"))
        if (kind == "virtual" and not is_index) or (kind == "view" and is_gdals):
            raise InputError(f"its table '{name}' is computed, not stored.")
    return {name for name, kind in kinds.items() if kind == "table"}


def open_shapefile(archive: Archive, member: str) -> Table:
    members = {name.lower(): name for name in archive.members}
    parts = {}
    for ending in ("shp", "shx", "dbf", "prj", "cpg"):
        if part := members.get(member.lower().removesuffix("shp") + ending):
            parts[ending] = archive.extract(part, f"records.{ending}")
        elif ending not in ("prj", "cpg"):
            raise InputError(f"the archive lacks the .{ending} file of '{member}'.")
    if "prj" in parts:
        check_crs_names_no_file(parts["prj"].read_text("latin-1"))
    # GDAL picks its driver by content, and some drivers follow references to other files.
    with parts["shp"].open("rb") as file:
        if file.read(len(SHAPEFILE_START)) != SHAPEFILE_START:
            raise InputError(f"'{member}' is not a shapefile.")
    return _open_with_gdal(parts["shp"], cut_at=_SHAPEFILE_HEADER_LENGTH)


def _open_with_gdal(path: Path, *, layer: str | None = None, cut_at: int | None = None) -> Table:
    import pyogrio
    import shapely
    from pyogrio.errors import DataLayerError, DataSourceError

    try:
        check_rows(pyogrio.read_info(path, layer=layer)["features"])
        about, features = pyogrio.read_arrow(path, layer=layer)
    except (DataSourceError, DataLayerError) as error:
        cause = str(error).replace(str(path.parent), "")
        raise InputError(f"it cannot be read as a vector file ({cause}).") from error
    if about["geometry_type"] is None:
        raise InputError("its features have no geometry.")
    crs = about["crs"]
    check_crs_names_no_file(crs)
    if crs and re.search(r'^\w+\["Undefined', crs):
        crs = None
    shapes = features[about["geometry_name"] or "wkb_geometry"].to_numpy(zero_copy_only=False)
    geometries = shapely.from_wkb(shapes, on_invalid="ignore")
    return _feature_table(
        tuple(about["fields"]), lambda header: _as_text(features[header]), geometries, crs, cut_at
    )


def _feature_table(
    headers: tuple[str, ...],
    column: Callable[[str], pa.Array],
    geometries: NDArray[Any],
    crs: str | None,
    cut_at: int | None = None,
) -> Table:
    import shapely

    # Unlike a centroid, this point lies on the line or in the patch that was mapped.
    points = shapely.point_on_surface(geometries)
    points[shapely.is_empty(points)] = None
    axes = shapely.get_x(points), shapely.get_y(points)

    def cells(position: int) -> pa.Array:
        if position < len(headers):
            return column(headers[position])
        return _as_text(pa.array(axes[position - len(headers)]))

    def load(positions: Sequence[int]) -> Cells:
        return Cells.numbered({p: Column.from_cells(cells(p)) for p in positions}, first_row=2)

    return Table((*headers, *_GEOMETRY_HEADERS), load, crs, has_geometry=True, cut_at=cut_at)


def _as_text(values: pa.Array | pa.ChunkedArray) -> pa.Array:
    if pa.types.is_floating(values.type):
        # Shapefiles keep long identifiers as reals, which Arrow would write with an exponent.
        distinct = pc.unique(values)
        texts = pa.array([cell_text(value) for value in distinct.to_pylist()], pa.string())
        return texts.take(pc.index_in(values, distinct))
    return values.cast(pa.string()).fill_null("")


def _named_crs(name: str) -> str:
    code = WGS84 if name.endswith("CRS84") else datum_code(re.split("[:/]", name)[-1])
    if not code:
        raise InputError(f"its coordinate system '{name[:60]}' is not a known EPSG code.")
    return code
