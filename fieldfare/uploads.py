"""What the readers of rasters and of features share, to keep a file from reaching other files."""

import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile

from fieldfare.errors import InputError
from fieldfare.records.unpack import Archive

ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06")
LONGEST_FILE_NAME = 200
CRS_NAMES_A_FILE = "its coordinate system refers to another file. Use an EPSG code."
# PROJ's ways to name a file. JSON is among them, because its escapes can hide any of the others.
NAMES_A_FILE = re.compile(
    r"grids|parameterfile|geoidmodel\W+proj|\b(init|file|model)\s*=|^\s*\{", re.IGNORECASE
)


def start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(1024)


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Put the file's name before a message that calls it "it"."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from error


def check_crs_names_no_file(definition: str | None) -> None:
    if definition and NAMES_A_FILE.search(definition):
        raise InputError(CRS_NAMES_A_FILE)


def unzip(path: Path, scratch: Path) -> list[Path]:
    """Unpack into the empty folder `scratch`. Members that shared a folder still do."""
    folders: dict[PurePosixPath, int] = {}
    files = []
    try:
        archive = Archive(path, scratch)
        for member in archive.members:
            inner = PurePosixPath(member.replace("\\", "/"))
            if inner.name[:1] in "." or len(inner.name.encode()) > LONGEST_FILE_NAME:
                continue
            folder = str(folders.setdefault(inner.parent, len(folders)))
            (scratch / folder).mkdir(exist_ok=True)
            files.append(archive.extract(member, f"{folder}/{inner.name}"))
    except (BadZipFile, zlib.error, EOFError) as error:
        raise InputError("the archive is damaged or incomplete. Zip it again.") from error
    return files
