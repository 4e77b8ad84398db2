"""The category that a range's size and locations suggest under criterion B."""

from bisect import bisect_left, bisect_right

NOT_THREATENED = "LC or NT"
CATEGORIES = ("CR", "EN", "VU", NOT_THREATENED)
CAVEAT = (
    "Preliminary, and not a Red List assessment: continuing decline is assumed, and locations "
    "are counted as 10 km cells."
)
_EOO_BELOW_KM2 = (100, 5_000, 20_000)
_AOO_BELOW_KM2 = (10, 500, 2_000)
_MOST_LOCATIONS = (1, 5, 10)


def criterion_b(eoo_km2: float, aoo_km2: float, locations: int) -> tuple[str, str]:
    """Return the category, and the subcriteria that give it, such as B1a+B2a."""
    by_locations = bisect_left(_MOST_LOCATIONS, locations)
    ranks = {
        "B1a": max(bisect_right(_EOO_BELOW_KM2, eoo_km2), by_locations),
        "B2a": max(bisect_right(_AOO_BELOW_KM2, aoo_km2), by_locations),
    }
    worst = min(ranks.values())
    met = [name for name, rank in ranks.items() if rank == worst]
    return CATEGORIES[worst], "" if CATEGORIES[worst] == NOT_THREATENED else "+".join(met)
