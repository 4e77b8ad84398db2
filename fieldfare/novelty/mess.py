"""The multivariate environmental similarity surface (MESS) of Elith, Kearney and Phillips."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fieldfare.errors import InputError

# A class, or the value of a constant layer, is either known or not: there is no range to scale by.
KNOWN, UNKNOWN = 100.0, -100.0


class Reference:
    """The conditions that a model learned from. `values` is (points, layers)."""

    def __init__(self, values: ArrayLike, categorical: Sequence[int] = ()) -> None:
        rows = np.asarray(values)
        if rows.ndim != 2 or not rows.size or not np.isfinite(rows).all():
            raise InputError("The reference must be a table of points by layers, with no gaps.")
        self._sorted = np.sort(rows.T, axis=1)
        self._categorical = set(categorical)

    def mess(self, values: ArrayLike) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
        """Return each point's lowest similarity, and the column that has it.

        Below 0, that layer is outside the reference's range. A point with a gap gets NaN and -1.
        """
        rows = self._points(values)
        lowest, cause = np.full(len(rows), np.inf), np.zeros(len(rows), np.intp)
        for column, layer in enumerate(rows.T):
            similarity = self.similarity(column, layer)
            cause[similarity < lowest] = column
            np.minimum(lowest, similarity, out=lowest)
        has_gap = ~np.isfinite(rows).all(axis=1)
        lowest[has_gap], cause[has_gap] = np.nan, -1
        return lowest, cause

    def is_novel(self, values: ArrayLike) -> NDArray[np.bool_]:
        """Say whether each point's MESS is below 0, which takes no percentiles."""
        rows = self._points(values)
        novel = ((rows < self._sorted[:, 0]) | (rows > self._sorted[:, -1])).any(axis=1)
        for column in self._categorical:
            novel |= self.similarity(column, rows[:, column]) < 0
        return novel & np.isfinite(rows).all(axis=1)

    def similarity(self, column: int, values: NDArray) -> NDArray[np.float64]:
        """Return 100 at the median, 0 at the ends, and beyond them minus the percent of range."""
        known = self._sorted[column]
        low, high = float(known[0]), float(known[-1])
        if column in self._categorical or low == high:
            return np.where(np.isin(values, np.unique(known)), KNOWN, UNKNOWN)
        # Ties count as below, as in R's dismo.
        percentile = 100 * np.searchsorted(known, values, side="right") / known.size
        values = values.astype(np.float64)
        beyond = 100 * np.minimum(values - low, high - values) / (high - low)
        return np.where(beyond < 0, beyond, 2 * np.minimum(percentile, 100 - percentile))

    def _points(self, values: ArrayLike) -> NDArray:
        rows = np.asarray(values)
        if rows.ndim != 2 or rows.shape[1] != len(self._sorted):
            raise InputError(f"The points need the reference's {len(self._sorted)} columns.")
        return rows
