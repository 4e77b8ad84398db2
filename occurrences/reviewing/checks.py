"""The automatic checks, on frames of one taxon's reports.

Other reports take part at their public places only, so no flag can give a hidden point away.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray
from scipy.spatial import KDTree

from occurrences.models.flag import FlagKind
from occurrences.models.observation import PUBLIC_CELLS_PER_DEGREE

EARTH_RADIUS_KM = 6371.0
FAR_KM = 50
DUPLICATE_KM = 0.1
POOR_ACCURACY_M = 500
FEWEST_FOR_A_SEASON = 30
RAREST_IN_SEASON = 0.02
LONGEST_DATE_SPAN = pd.Timedelta(days=31)

Findings = Iterator[tuple[int, dict[str, Any]]]


class Regions:
    def __init__(self, named: Sequence[tuple[str, shapely.Geometry]]) -> None:
        self.names = [name for name, _ in named]
        self.shapes = np.array([shape for _, shape in named], dtype=object)

    def touching(self, shapes: NDArray[Any]) -> NDArray[np.intp]:
        """Return the pairs (region, shape) that meet, as two rows."""
        return shapely.STRtree(shapes).query(self.shapes, predicate="intersects")


def check(waiting: pd.DataFrame, others: pd.DataFrame, regions: Regions) -> list[dict[str, Any]]:
    """Return the findings on each waiting report. `others` may hold the waiting ones too."""
    known = others[others["verified"] & others["present"]]
    present = waiting[waiting["present"]]
    findings: dict[int, dict[str, Any]] = {report: {} for report in waiting["id"]}
    for kind, found in [
        (FlagKind.FIRST_IN_REGION, _first_in_region(present, known, regions)),
        (FlagKind.FAR, _far(present, known)),
        (FlagKind.OUT_OF_SEASON, _out_of_season(present, known)),
        (FlagKind.DUPLICATE, _duplicates(waiting, others)),
        (FlagKind.POOR_ACCURACY, _poorly_placed(waiting)),
    ]:
        for report, values in found:
            findings[report][kind] = values
    return list(findings.values())


def _first_in_region(waiting: pd.DataFrame, known: pd.DataFrame, regions: Regions) -> Findings:
    if not regions.names:
        return
    places = known[["longitude", "latitude", "hidden"]].drop_duplicates()
    x, y, hidden = (places[name].to_numpy() for name in places)
    half = 0.5 / PUBLIC_CELLS_PER_DEGREE
    cells = shapely.box(x[hidden] - half, y[hidden] - half, x[hidden] + half, y[hidden] + half)
    shapes = np.concatenate([cells, shapely.points(x[~hidden], y[~hidden])])
    occupied = regions.touching(shapes)[0]
    pairs = regions.touching(shapely.points(waiting[["longitude", "latitude"]].to_numpy()))
    ids = waiting["id"].to_numpy()
    for region, row in pairs[:, ~np.isin(pairs[0], occupied)].T:
        yield ids[row], {"region": regions.names[region]}


def _far(waiting: pd.DataFrame, known: pd.DataFrame) -> Findings:
    if known.empty:
        return
    chords, _ = KDTree(_in_space(known), balanced_tree=False).query(_in_space(waiting))
    km = 2 * EARTH_RADIUS_KM * np.arcsin(np.minimum(chords / (2 * EARTH_RADIUS_KM), 1))
    for report, distance in zip(waiting["id"][km > FAR_KM], km[km > FAR_KM], strict=True):
        yield report, {"km": int(round(distance, -1))}


def _out_of_season(waiting: pd.DataFrame, known: pd.DataFrame) -> Findings:
    by_month = np.bincount(_months(known), minlength=12)
    dated = int(by_month.sum())
    if dated < FEWEST_FOR_A_SEASON:
        return
    near = by_month + np.roll(by_month, 1) + np.roll(by_month, -1)
    months = _months(waiting)
    for report, month in months[near[months] < dated * RAREST_IN_SEASON].items():
        yield report, {"near": int(near[month]), "dated": dated}


def _duplicates(waiting: pd.DataFrame, others: pd.DataFrame) -> Findings:
    waiting, others = (rows[rows["first_day"] == rows["last_day"]] for rows in (waiting, others))
    others = others[others["first_day"].isin(waiting["first_day"])]
    # A hidden report can only be repeated at its very point, which an expert then sees already.
    same = ["true_place", "first_day", "present"]
    firsts = others.groupby(same, as_index=False).agg(first=("id", "min"))
    exact = waiting.merge(firsts, on=same)
    pairs = list(zip(exact["id"], exact["first"], strict=True))

    is_open = firsts["first"].isin(others["id"][~others["hidden"]])
    shown = others[others["id"].isin(firsts["first"][is_open])]
    if not shown.empty:
        tree = KDTree(_in_space_and_time(shown))
        _, rows = tree.query(_in_space_and_time(waiting), k=8, distance_upper_bound=DUPLICATE_KM)
        ids = np.append(shown["id"], np.iinfo(np.int64).max)
        pairs += zip(waiting["id"], ids[rows].min(axis=1), strict=True)
    for report, first in pairs:
        if first < report:
            yield report, {"report": int(first)}


def _poorly_placed(waiting: pd.DataFrame) -> Findings:
    poor = waiting[waiting["accuracy_m"] > POOR_ACCURACY_M]
    for report, metres in zip(poor["id"], poor["accuracy_m"], strict=True):
        yield report, {"metres": round(metres)}


def _months(reports: pd.DataFrame) -> pd.Series:
    """Return, by id, the month from 0 to 11 of each report whose date is close enough to tell."""
    dated = reports[reports["last_day"] - reports["first_day"] <= LONGEST_DATE_SPAN]
    return dated.set_index("id")["first_day"].dt.month.astype(int) - 1


def _in_space(reports: pd.DataFrame) -> NDArray[np.float64]:
    x, y = np.radians(reports["longitude"]), np.radians(reports["latitude"])
    unit = np.column_stack([np.cos(y) * np.cos(x), np.cos(y) * np.sin(x), np.sin(y)])
    return unit * EARTH_RADIUS_KM


def _in_space_and_time(reports: pd.DataFrame) -> NDArray[np.float64]:
    """Put another day, or another finding, at least a kilometre away."""
    days = reports["first_day"].to_numpy("datetime64[D]").astype(float)
    return np.column_stack([_in_space(reports), days, reports["present"].astype(float)])
