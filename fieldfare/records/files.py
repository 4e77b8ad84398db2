"""Tell a file's format from its first bytes, and open it as a table."""

import gzip
from pathlib import Path, PurePosixPath

from fieldfare.errors import InputError
from fieldfare.records.darwin_core_archive import open_darwin_core_archive
from fieldfare.records.delimited import open_delimited
from fieldfare.records.limits import check_unpacked_size
from fieldfare.records.table import HeaderScore, Table
from fieldfare.records.unpack import Archive, unpack
from fieldfare.records.vector import SHAPEFILE_START, open_geojson, open_geopackage, open_shapefile
from fieldfare.records.workbook import open_workbook
from fieldfare.records.workbook_extent import check_sheet_sizes

_GZIP_START = b"\x1f\x8b"
_ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06")
_OLD_EXCEL_START = b"\xd0\xcf\x11\xe0"
_SQLITE_START = b"SQLite format 3\0"
_TABLE_ENDINGS = (".csv", ".tsv", ".txt", ".geojson", ".json", ".gpkg", ".xlsx", ".xls", ".ods")


def open_table(path: Path, score: HeaderScore, scratch: Path, encoding: str | None = None) -> Table:
    """Open a file. Whatever must be unpacked goes to the folder `scratch`."""
    if _start(path).startswith(_GZIP_START):
        with gzip.open(path) as packed:
            path = unpack(packed, scratch / "unpacked", packed_size=path.stat().st_size)
    elif _start(path).startswith(_ZIP_STARTS) and not _is_workbook(Archive(path, scratch)):
        archive = Archive(path, scratch)
        if descriptor := archive.named("meta.xml"):
            return open_darwin_core_archive(archive, descriptor)
        if shapes := archive.ending_in(".shp"):
            return open_shapefile(archive, _only(shapes))
        path = archive.extract(archive.named("occurrence.txt") or _only(_tables_in(archive)))
    return _open_unpacked(path, score, scratch, encoding)


def _open_unpacked(path: Path, score: HeaderScore, scratch: Path, encoding: str | None) -> Table:
    start = _start(path)
    if start.startswith(_ZIP_STARTS) and _is_workbook(workbook := Archive(path, scratch)):
        check_unpacked_size(workbook.unpacked_size, path.stat().st_size)
        check_sheet_sizes(path)
        return open_workbook(path, score)
    if start.startswith((_GZIP_START, *_ZIP_STARTS)):
        raise InputError("it is an archive inside an archive. Unpack the outer one.")
    if start.startswith(_OLD_EXCEL_START):
        return open_workbook(path, score)
    if start.startswith(_SQLITE_START):
        return open_geopackage(path, scratch)
    if start.startswith(SHAPEFILE_START):
        raise InputError("a shapefile is several files. Zip it with its .dbf, .shx and .prj.")
    if start.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{"):
        return open_geojson(path)
    return open_delimited(path, score, encoding)


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(1024)


def _is_workbook(archive: Archive) -> bool:
    return bool({"[Content_Types].xml", "content.xml"} & set(archive.members))


def _tables_in(archive: Archive) -> list[str]:
    tables = archive.ending_in(*_TABLE_ENDINGS)
    # eBird's download has its terms of use and its checklists beside the sightings.
    sightings = [
        member
        for member in tables
        if PurePosixPath(member).name.startswith("ebd_") and "_sampling" not in member
    ]
    return sightings or [member for member in tables if not member.endswith(".txt")] or tables


def _only(members: list[str]) -> str:
    if not members:
        raise InputError("the archive holds no table, workbook or vector file.")
    if len(members) > 1:
        raise InputError(
            f"the archive holds several tables ({', '.join(members[:5])}). Give one at a time."
        )
    return members[0]
