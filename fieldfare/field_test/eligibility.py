"""Which reports train a map, and which test it.

Both take a frame with the columns `verified`, `finding`, `wild`, `first_day`, `last_day`,
`accuracy_m`, `obscured`, `longitude` and `latitude`.
"""

from datetime import date

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fieldfare.field_test.criteria import Outcome

# Far below any GPS's precision, and far above the noise that spreadsheets add to a number.
COORDINATE_DECIMALS = 9


def _flaws(reports: pd.DataFrame, max_error_m: float) -> dict[Outcome, NDArray[np.bool_]]:
    return {
        Outcome.UNVERIFIED: ~reports["verified"].to_numpy(bool),
        Outcome.NOT_FOUND: (reports["finding"] == "not_found").to_numpy(bool),
        Outcome.NOT_WILD: ~reports["wild"].to_numpy(bool),
        Outcome.IMPRECISE: reports["obscured"].to_numpy(bool)
        | (reports["accuracy_m"].to_numpy(float) > max_error_m),
    }


def may_train(
    reports: pd.DataFrame, *, until: date | None, max_error_m: float
) -> NDArray[np.bool_]:
    """Mark the sound reports and, given `until`, only those certainly observed by then."""
    sound = ~np.logical_or.reduce(list(_flaws(reports, max_error_m).values()))
    if until is None:
        return sound
    return sound & (reports["last_day"] <= pd.Timestamp(until)).to_numpy(bool)


def searches_as_finds(reports: pd.DataFrame) -> pd.DataFrame:
    """Return the searches that found nothing, relabelled to face a sighting's other checks."""
    return reports[reports["finding"] == "not_found"].assign(finding="found", no_harm=False)


def outcomes(reports: pd.DataFrame, *, cutoff: date | None, max_error_m: float) -> NDArray:
    """Return each report's Outcome. Of repeated reports, the first in the frame counts.

    The frame also needs `guided`, `trained`, `on_map` and `suitable`. It may have `flagged` and,
    to test a risk map, `no_harm`.
    """
    reasons = _flaws(reports, max_error_m)
    reasons[Outcome.BEFORE_CUTOFF] = reports["trained"].to_numpy(bool)
    if cutoff is not None:
        later = (reports["first_day"] > pd.Timestamp(cutoff)).to_numpy(bool)
        reasons[Outcome.BEFORE_CUTOFF] = reasons[Outcome.BEFORE_CUTOFF] | ~later
    for reason in {Outcome.NO_HARM, Outcome.FLAGGED}.intersection(reports.columns):
        reasons[reason] = reports[reason].to_numpy(bool)
    reasons[Outcome.GUIDED] = reports["guided"].to_numpy(bool)
    reasons[Outcome.OFF_MAP] = ~reports["on_map"].to_numpy(bool)
    countable = ~np.logical_or.reduce(list(reasons.values()))
    reasons[Outcome.DUPLICATE] = _repeats_a_counted_report(reports, countable)

    in_order = [reason for reason in Outcome if reason in reasons]
    cases = [*(reasons[reason] for reason in in_order), reports["suitable"].to_numpy(bool)]
    names = np.array([outcome.value for outcome in (*in_order, Outcome.HIT, Outcome.MISS)], object)
    return names[np.select(cases, range(len(cases)), default=len(cases))]


def _repeats_a_counted_report(
    reports: pd.DataFrame, countable: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    keys = reports[["longitude", "latitude"]].round(COORDINATE_DECIMALS)
    # Most reports share no longitude, and one column is far quicker to compare than four.
    shared = np.flatnonzero(keys["longitude"].duplicated(keep=False))
    keys[["first_day", "last_day"]] = reports[["first_day", "last_day"]]
    keys, countable = keys.iloc[shared], countable[shared]
    sighting = keys.groupby(list(keys), dropna=False, sort=False).ngroup().to_numpy()
    counted_sightings, first = np.unique(sighting[countable], return_index=True)
    repeats = np.zeros(len(reports), dtype=bool)
    repeats[shared] = np.isin(sighting, counted_sightings)
    repeats[shared[countable][first]] = False
    return repeats
