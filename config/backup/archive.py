"""The backup file: a zip of tables and stored files, and a manifest with their checksums."""

import hashlib
import json
import shutil
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from fieldfare.errors import InputError
from fieldfare.progress import Progress
from jobs.storage.folder import flush_to_disk

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
MOST_MANIFEST_BYTES = 10**9  # some seven million files
TABLES, FILES = "tables/", "files/"
BLOCK_BYTES = 2**20
# What zipfile and json raise for damaged bytes, and what a manifest of the wrong shape leads to.
DAMAGE = (
    *(BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
    *(ValueError, KeyError, TypeError, AttributeError),
)


@dataclass(frozen=True)
class Table:
    columns: list[str]
    sequences: dict[str, int]  # by column: the last number given out


@dataclass(frozen=True)
class Manifest:
    made_at: str
    migrations: list[str]
    tables: dict[str, Table]
    has_files: bool
    secret_key: str
    simulated: bool
    checksums: dict[str, str]
    missing: list[str]  # files and folders that rows named, but that the storage had lost
    format_version: int = FORMAT_VERSION

    @property
    def files(self) -> list[str]:
        return [name.removeprefix(FILES) for name in self.checksums if name.startswith(FILES)]


class Writer:
    def __init__(self, archive: ZipFile) -> None:
        self.archive = archive
        self.checksums: dict[str, str] = {}

    def add(self, name: str, blocks: Iterable[bytes]) -> None:
        # Photos and rasters are compressed already.
        self.archive.compression = ZIP_STORED if name.startswith(FILES) else ZIP_DEFLATED
        digest = hashlib.sha256()
        with self.archive.open(name, "w", force_zip64=True) as member:
            for block in blocks:
                digest.update(block)
                member.write(block)
        self.checksums[name] = digest.hexdigest()

    def finish(self, manifest: Manifest) -> None:
        self.add(MANIFEST, [json.dumps(asdict(manifest), indent=1).encode()])


def blocks_of(file: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: file.read(BLOCK_BYTES), b"")


def checksum(file: IO[bytes]) -> str:
    return hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]


@contextmanager
def writing(path: Path) -> Iterator[Writer]:
    """Make a file that only its owner can read. It gets its name once it is whole and on disk."""
    prefix = f".unfinished-{path.name}-"
    for left in path.parent.iterdir():  # by a backup to this name that was killed
        if left.name.startswith(prefix):
            shutil.rmtree(left, ignore_errors=True)
    with TemporaryDirectory(dir=path.parent, prefix=prefix) as scratch:
        draft = Path(scratch) / path.name
        draft.touch(mode=0o600)
        with ZipFile(draft, "w", compresslevel=1) as archive:
            yield Writer(archive)
        flush_to_disk(draft)
        draft.replace(path)
    flush_to_disk(path.parent)


def verified_manifest(path: Path, progress: Progress) -> Manifest:
    """Read the whole backup, and return its manifest if every part of it is sound."""
    with path.open("rb") as file:
        try:
            with ZipFile(file) as archive:
                manifest = _manifest(archive, path)
                for done, (name, expected) in enumerate(manifest.checksums.items()):
                    progress(done / len(manifest.checksums), "Checking the backup")
                    with archive.open(name) as member:
                        if checksum(member) != expected:
                            raise ValueError(f"{name} does not match its checksum")
                return manifest
        except DAMAGE as error:
            raise InputError(f"{path} is damaged, or is no Fieldfare backup: {error}") from error


def _manifest(archive: ZipFile, path: Path) -> Manifest:
    if archive.getinfo(MANIFEST).file_size > MOST_MANIFEST_BYTES:
        raise ValueError("its manifest is larger than 1 GB")
    stated = json.loads(archive.read(MANIFEST))
    if stated["format_version"] > FORMAT_VERSION:
        raise InputError(
            f"{path} is from a newer release: it has format version {stated['format_version']}, "
            f"and this Fieldfare reads up to {FORMAT_VERSION}. Upgrade Fieldfare to restore it."
        )
    tables = {name: Table(**table) for name, table in stated.pop("tables").items()}
    manifest = Manifest(**stated, tables=tables)
    datetime.fromisoformat(manifest.made_at)
    if not (manifest.secret_key.strip() and manifest.migrations):
        raise ValueError("it has no secret key or no database")
    if unchecked := {TABLES + name for name in tables} - set(manifest.checksums):
        raise ValueError(f"{min(unchecked)} has no checksum")
    for name in manifest.files:
        if "\\" in name or {"", ".", ".."} & set(name.split("/")):
            raise ValueError(f"the name {name!r} leads outside the site's files")
    return manifest
