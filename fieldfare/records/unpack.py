"""Unpack compressed data to files of our own naming, within the limit on its size."""

from io import BufferedIOBase
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import ZipFile

from fieldfare.errors import InputError
from fieldfare.records.limits import check_unpacked_size


def unpack(packed: IO[bytes] | BufferedIOBase, target: Path, *, packed_size: int) -> Path:
    with target.open("wb") as file:
        while block := packed.read(2**20):
            check_unpacked_size(file.tell() + len(block), packed_size)
            file.write(block)
    return target


class Archive:
    """A zip file. A member's name is only ever looked up in it, and never used as a path."""

    def __init__(self, path: Path, scratch: Path) -> None:
        self._path, self._scratch = path, scratch
        with ZipFile(path) as archive:
            entries = archive.infolist()
        self.unpacked_size = sum(entry.file_size for entry in entries)
        # macOS adds a hidden twin of each file.
        self.members = [
            entry.filename
            for entry in entries
            if not entry.is_dir() and not PurePosixPath(entry.filename).name.startswith(".")
        ]

    def named(self, name: str) -> str | None:
        return next((m for m in self.members if PurePosixPath(m).name.lower() == name), None)

    def ending_in(self, *endings: str) -> list[str]:
        return [member for member in self.members if member.lower().endswith(endings)]

    def extract(self, member: str, name: str | None = None) -> Path:
        if member not in self.members:
            raise InputError(f"the archive has no member '{member}'.")
        packed_size = self._path.stat().st_size
        check_unpacked_size(self.unpacked_size, packed_size)
        target = self._scratch / (name or f"member-{self.members.index(member)}")
        try:
            with ZipFile(self._path) as archive, archive.open(member) as packed:
                return unpack(packed, target, packed_size=packed_size)
        except RuntimeError as error:
            raise InputError(
                f"'{member}' has a password or an unusual compression. Zip it again without."
            ) from error
