"""The flags, and which of them each level of Walker et al. (2023) leaves out."""

from enum import IntFlag, auto

from fieldfare.errors import InputError


class Flag(IntFlag):
    """Sites store these bits, so a new flag goes at the end."""

    UNVOUCHERED = auto()
    DUPLICATE = auto()
    DUPLICATE_VOUCHER = auto()
    INVALID = auto()
    ZERO = auto()
    EQUAL = auto()
    SEA = auto()
    CENTROID = auto()
    CAPITAL = auto()
    INSTITUTION = auto()
    OUTSIDE_RANGE = auto()
    OUTLIER = auto()
    SWAPPED = auto()
    SIGN_FLIPPED = auto()
    ZERO_COUNT = auto()
    REISSUED = auto()

    @property
    def key(self) -> str:
        return str(self.name).lower()


_C = Flag.EQUAL | Flag.SEA | Flag.CENTROID | Flag.CAPITAL | Flag.INSTITUTION
# Filters are alternatives, and steps accumulate.
FILTERS = {
    "1": Flag(0),
    "2": Flag.UNVOUCHERED,
    "3": Flag.DUPLICATE,
    "4": Flag.UNVOUCHERED | Flag.DUPLICATE_VOUCHER,
}
STEPS = {
    "A": Flag.INVALID,
    "B": Flag.INVALID | Flag.ZERO,
    "C": Flag.INVALID | Flag.ZERO | _C,
    "D": Flag.INVALID | Flag.ZERO | _C | Flag.OUTSIDE_RANGE,
}
LEVELS = tuple(number + letter for number in FILTERS for letter in STEPS)
EVERY_FLAG = ~Flag(0)


def parse_level(text: str) -> str:
    if (level := text.strip().upper()) not in LEVELS:
        raise InputError(
            f"'{text[:20]}' is not a cleaning level. Give a filter from 1 to 4 and a step from "
            "A to D, such as 1C."
        )
    return level


def flags_of(level: str) -> Flag:
    """Return the flags of which any one leaves a record out at this level."""
    level = parse_level(level)
    return FILTERS[level[0]] | STEPS[level[1]]
