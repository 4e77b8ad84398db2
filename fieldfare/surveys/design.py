"""What a survey plan is asked to be."""

import math
from dataclasses import dataclass

from fieldfare.errors import InputError

MOST_SITES = 2000
LARGEST_SEED = 2**31 - 1
SMALLEST_RADIUS_M = 250


@dataclass(frozen=True)
class Design:
    """With an access layer, sites lie where it is at most `limit`, or else `at_least` that."""

    sites: int = 30
    random_share: float = 0.2
    seed: int = 0
    limit: float | None = None
    at_least: bool = False

    def __post_init__(self) -> None:
        if not 1 <= self.sites <= MOST_SITES:
            raise InputError(f"A plan has 1 to {MOST_SITES:,} sites.")
        if not 0 <= self.random_share <= 1:
            raise InputError("The random share lies between 0 and 1.")
        if not 0 <= self.seed <= LARGEST_SEED:
            raise InputError(f"The seed lies between 0 and {LARGEST_SEED:,}.")
        if not math.isfinite(self.limit or 0):
            raise InputError("The limit on the access layer must be a number.")

    @property
    def random_sites(self) -> int:
        return math.ceil(round(self.sites * self.random_share, 6))


def site_radius_m(cell_size: float) -> int:
    """A site takes in its whole cell, and the ground that a searcher strays over."""
    return max(SMALLEST_RADIUS_M, math.ceil(cell_size / math.sqrt(2)))
