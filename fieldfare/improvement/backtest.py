"""Replays past years: train to the end of one, test on the next, and train again."""

from collections.abc import Callable, Sequence
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from fieldfare.errors import CannotModelError
from fieldfare.field_test.criteria import COUNTED
from fieldfare.field_test.eligibility import outcomes
from fieldfare.improvement.rehearsal import Rehearsal
from fieldfare.progress import Progress
from fieldfare.rasters.stack import LayerStack
from fieldfare.suitability.sampling import cells_with_values

ARMS = ("retrained", "never_retrained")
Row = dict[str, Any]


def tests_by_year(
    reports: pd.DataFrame, stack: LayerStack, *, years: range, max_error_m: float
) -> pd.DataFrame:
    """Return the `cell` of each report that counts in the year after one of `years`, by `year`.

    A report whose possible days span New Year belongs to neither year.
    """
    cells = stack.grid.cells_at(reports["longitude"], reports["latitude"])
    on_map = np.isin(cells, cells_with_values(cells, stack))
    judged = reports.assign(trained=False, on_map=on_map, suitable=False)
    counts = np.isin(outcomes(judged, cutoff=None, max_error_m=max_error_m), COUNTED)
    year = reports["first_day"].dt.year
    is_test = counts & year.eq(reports["last_day"].dt.year) & (year - 1).isin(years)
    return pd.DataFrame({"cell": cells, "year": year})[is_test]


class Replay:
    """One taxon's years. Its first map serves both arms. If a later fit fails, the last stays."""

    def __init__(self, tests: pd.DataFrame, fit: Callable[[date, Progress], Rehearsal]) -> None:
        self.tests, self.fit = tests, fit
        self.rows: list[Row] = []
        self.reason = "No report follows its first map."  # if there are no rows
        self._maps: list[tuple[int, Rehearsal]] = []

    def advance(self, year: int, progress: Progress) -> None:
        """Train to the end of `year`, and add a row if the next has reports."""
        cells = self.tests["cell"][self.tests["year"] == year + 1]
        if self._maps and cells.empty:
            return
        try:
            self._maps = [*self._maps[:1], (year, self.fit(date(year, 12, 31), progress))]
        except CannotModelError as error:
            self.reason = str(error)
        if self._maps and not cells.empty:
            arms = zip(ARMS, (self._maps[-1], self._maps[0]), strict=True)
            scored = {arm: _score(*fitted, cells) for arm, fitted in arms}
            self.rows.append({"year": year + 1, "reports": len(cells), **scored})


def _score(trained_to: int, fitted: Rehearsal, cells: pd.Series) -> Row:
    hits = int(fitted.suitable(cells).sum())
    return {
        "trained_to": trained_to,
        "presences": fitted.presences,
        "hits": hits,
        "rate": hits / len(cells),
        "suitable_share": fitted.suitable_share,
    }


def summarised(rows: Sequence[Row]) -> dict[str, Any]:
    """Pool rows, each of one `taxon` and `year`: all together, by year and by taxon."""

    def by(key: str) -> list[Row]:
        return [
            {key: value, **_pooled([row for row in rows if row[key] == value])}
            for value in sorted({row[key] for row in rows})
        ]

    return {"overall": _pooled(rows), "years": by("year"), "taxa": by("taxon"), "rows": rows}


def _pooled(rows: Sequence[Row]) -> Row:
    reports = sum(row["reports"] for row in rows)

    def arm_of(scores: list[Row]) -> Row:
        hits = sum(score["hits"] for score in scores)
        return {
            "hits": hits,
            "rate": hits / reports,
            "mean_rate": float(np.mean([score["rate"] for score in scores])),
            "suitable_share": float(np.mean([score["suitable_share"] for score in scores])),
        }

    arms = {arm: arm_of([row[arm] for row in rows]) for arm in ARMS}
    return {"tests": len(rows), "reports": reports, **arms}
