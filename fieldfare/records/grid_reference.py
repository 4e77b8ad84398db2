"""References on the British and Irish national grids. Each names a square."""

import re
from typing import NamedTuple

_SQUARE_LETTERS = "ABCDEFGHJKLMNOPQRSTUVWXYZ"
_TETRAD_LETTERS = "ABCDEFGHIJKLMNPQRSTUVWXYZ"
_REFERENCE = re.compile(r"([HNOST]?)([A-HJ-Z])((?:\d\d){1,5})([NS][EW]|[A-NP-Z])?")


class Square(NamedTuple):
    crs: str
    # Of its centre, in metres.
    easting: float
    northing: float
    side: float


def read_grid_reference(text: str) -> Square | None:
    parts = _REFERENCE.fullmatch("".join(text.upper().split()))
    if not parts or (parts[4] and len(parts[3]) != 2):
        return None
    major, minor, digits, suffix = parts.groups()
    east, north = _corner(minor, 100_000)
    if major:
        # The British grid starts at the corner of S, two squares east of V and one north.
        major_east, major_north = _corner(major, 500_000)
        east, north = east + major_east - 1_000_000, north + major_north - 500_000
    half = len(digits) // 2
    side = 10 ** (5 - half)
    east, north = east + int(digits[:half]) * side, north + int(digits[half:]) * side
    if suffix and len(suffix) == 2:
        side = 5000
        east, north = east + side * (suffix[1] == "E"), north + side * (suffix[0] == "N")
    elif suffix:
        side = 2000
        column, row = divmod(_TETRAD_LETTERS.index(suffix), 5)
        east, north = east + side * column, north + side * row
    return Square("EPSG:27700" if major else "EPSG:29903", east + side / 2, north + side / 2, side)


def _corner(letter: str, side: int) -> tuple[int, int]:
    row, column = divmod(_SQUARE_LETTERS.index(letter), 5)
    return column * side, (4 - row) * side
