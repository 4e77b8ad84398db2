"""Which records show where a taxon lives, for a file and a site alike."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

PRESENT = ("found", "treated")
_CELLS_PER_DEGREE = 5
_SCATTERED_FROM_M = 10_000


def gather_scattered(records: pd.DataFrame) -> pd.DataFrame:
    """Move each point that its source scattered at random to the centre of its 0.2° cell.

    Otherwise ten visits to one rare plant would count as ten cells and several locations.
    """
    scattered = records["obscured"] & ~(records["accuracy_m"] < _SCATTERED_FROM_M)
    if not scattered.any():
        return records

    def centred(axis: str, limit: int) -> pd.Series:
        cells = (records[axis] * _CELLS_PER_DEGREE // 1).clip(upper=limit * _CELLS_PER_DEGREE - 1)
        return records[axis].mask(scattered, (cells + 0.5) / _CELLS_PER_DEGREE)

    return records.assign(longitude=centred("longitude", 180), latitude=centred("latitude", 90))
