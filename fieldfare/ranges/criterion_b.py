"""The category that a range's size and locations suggest under criterion B."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

NOT_THREATENED = "LC or NT"
CATEGORIES = ("CR", "EN", "VU", NOT_THREATENED)
CAVEAT = (
    "Preliminary, and not a Red List assessment: continuing decline is assumed, and locations "
    "are counted as 10 km cells."
)
_EOO_BELOW_KM2 = (100, 5_000, 20_000)
_AOO_BELOW_KM2 = (10, 500, 2_000)
_MOST_LOCATIONS = (1, 5, 10)


def criterion_b(
    eoo_km2: ArrayLike, aoo_km2: ArrayLike, locations: ArrayLike
) -> tuple[NDArray, NDArray]:
    """Return the categories, and the subcriteria that give each, such as B1a+B2a."""
    import numpy as np

    by_locations = np.searchsorted(_MOST_LOCATIONS, locations)
    b1 = np.maximum(np.searchsorted(_EOO_BELOW_KM2, eoo_km2, "right"), by_locations)
    b2 = np.maximum(np.searchsorted(_AOO_BELOW_KM2, aoo_km2, "right"), by_locations)
    categories = np.array(CATEGORIES)[np.minimum(b1, b2)]
    cases = [categories == NOT_THREATENED, b1 < b2, b2 < b1]
    return categories, np.select(cases, ["", "B1a", "B2a"], "B1a+B2a")
