"""Unpack compressed data to a file, within the limit on its size."""

from io import BufferedIOBase
from pathlib import Path
from typing import IO

from fieldfare.records.limits import check_unpacked_size


def unpack(packed: IO[bytes] | BufferedIOBase, target: Path, *, packed_size: int) -> Path:
    with target.open("wb") as file:
        while block := packed.read(2**20):
            check_unpacked_size(file.tell() + len(block), packed_size)
            file.write(block)
    return target
