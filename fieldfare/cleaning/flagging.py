"""A frame of records in, and a set of flags for each row out."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray

from fieldfare.cleaning import world
from fieldfare.cleaning.levels import EVERY_FLAG, Flag, flags_of
from fieldfare.cleaning.references import References
from fieldfare.cleaning.sphere import Mask, Points, directions, near
from fieldfare.cleaning.strays import outliers, slips

Flags = NDArray[np.int32]

ZERO_DEGREES = 0.5
GBIF_OFFICE = np.array([[12.58, 55.67]])
# The edge of a range is as rough as a coastline.
RANGE_MARGIN_DEGREES = 0.05
NO_REFERENCES = References()
_SLIPS = Flag.SWAPPED | Flag.SIGN_FLIPPED
_ASTRAY = Flag.SEA | Flag.OUTSIDE_RANGE | Flag.OUTLIER
_REPEATS = Flag.DUPLICATE | Flag.DUPLICATE_VOUCHER | Flag.REISSUED
_WHERE_ABSENT: dict[str, Any] = {
    "voucher": False,
    "verified": True,
    "wild": True,
    "finding": "found",
    "abundance": "",
    "first_day": pd.NaT,
    "last_day": pd.NaT,
    "source_id": "",
}


def flag_records(
    records: pd.DataFrame, references: References = NO_REFERENCES, *, only: Flag = EVERY_FLAG
) -> Flags:
    """Return each row's `Flag` bits, in the rows' order. docs/cleaning.md defines them.

    `records` needs `taxon`, `longitude` and `latitude`. `only` saves the work of other flags.
    """
    rows = records.assign(**{n: value for n, value in _WHERE_ABSENT.items() if n not in records})
    rows = rows.reset_index(drop=True)
    points = rows[["longitude", "latitude"]].to_numpy(float)
    valid = (np.abs(points) <= (180, 90)).all(axis=1)
    wanted = only | _ASTRAY if only & _SLIPS else only
    none_counted = rows["abundance"].astype(str).str.fullmatch(r"0+([.,]0*)?", na=False)
    flags = _bits(
        (Flag.INVALID, ~valid),
        (Flag.UNVOUCHERED, ~rows["voucher"]),
        (Flag.ZERO_COUNT, none_counted & (rows["finding"] == "found")),
    )
    if valid.any():
        placed = rows[valid]
        # A complex number sorts and compares as the pair of its parts.
        distinct, place = np.unique(points[valid] @ (1, 1j), return_inverse=True)
        places = np.column_stack([distinct.real, distinct.imag])
        by_place = _bits(*_place_tests(places, references, wanted))
        flags[valid] |= by_place[place]
        if wanted & (Flag.OUTSIDE_RANGE | Flag.OUTLIER):
            flags[valid] |= _among_taxon(placed, place, places, by_place, references, wanted)
        if wanted & _REPEATS:
            flags[valid] |= _repeats(placed, place)
    return flags & only.value


def kept(flags: Flags, level: str) -> Mask:
    """Say which rows a level keeps. One set of flags serves all sixteen."""
    return flags & flags_of(level).value == 0


def _bits(*tests: tuple[Flag, Any]) -> Flags:
    return np.bitwise_or.reduce([np.asarray(hit) * np.int32(flag) for flag, hit in tests])


def _place_tests(
    places: Points, references: References, wanted: Flag
) -> Iterator[tuple[Flag, Mask]]:
    x, y = places.T
    yield Flag.ZERO, (x == 0) | (y == 0) | (np.hypot(x, y) <= ZERO_DEGREES)
    yield Flag.EQUAL, np.abs(x) == np.abs(y)
    if Flag.SEA in wanted:
        at_sea = np.ones(len(places), bool)
        for land in (world.land(), *references.land):
            shapely.prepare(land)
            at_sea[at_sea] = ~shapely.intersects_xy(land, x[at_sea], y[at_sea])
        yield Flag.SEA, at_sea
    vectors = directions(places)
    for flag, targets, km in (
        (Flag.CENTROID, world.places("centroid"), 1),
        (Flag.CAPITAL, world.places("capital"), 10),
        (Flag.INSTITUTION, GBIF_OFFICE, 1),
        (Flag.INSTITUTION, references.institutions, 0.1),
    ):
        if flag in wanted and targets is not None:
            yield flag, near(vectors, directions(targets), km)


def _among_taxon(
    rows: pd.DataFrame,
    place: NDArray[np.intp],
    places: Points,
    by_place: Flags,
    references: References,
    wanted: Flag,
) -> Flags:
    flags = np.zeros(len(rows), np.int32)
    # Where a taxon was not found, or was planted, says nothing of where it lives.
    lives = ((rows["finding"] != "not_found") & rows["wild"]).to_numpy()
    for taxon, members in rows.groupby("taxon", sort=False, observed=True).indices.items():
        if (native := references.native_range(taxon)) is not None:
            flags[members] = _bits((Flag.OUTSIDE_RANGE, _outside(native, places[place[members]])))
        if Flag.OUTLIER in wanted and len(living := members[lives[members]]):
            own, first, back = np.unique(place[living], return_index=True, return_inverse=True)
            found = _bits((Flag.OUTLIER, outliers(places[own])))
            doubted = (found | by_place[own] | flags[living[first]]) & _ASTRAY.value != 0
            flags[living] |= (found | slips(places[own], doubted))[back]
    return flags


def _outside(native: shapely.Geometry, points: Points) -> Mask:
    shapely.prepare(native)
    outside = ~shapely.intersects_xy(native, *points.T)
    beyond = shapely.points(points[outside])
    outside[outside] = ~shapely.dwithin(native, beyond, RANGE_MARGIN_DEGREES)
    return outside


def _repeats(rows: pd.DataFrame, place: NDArray[np.intp]) -> Flags:
    """Flag the rows that repeat an older, verified one. Undated rows count as the newest."""
    rows = rows.assign(place=place, absent=rows["finding"] == "not_found").reset_index(drop=True)
    rows["site"] = rows.groupby(["taxon", "place", "absent", "wild"], dropna=False).ngroup()
    rows = rows[rows["site"].duplicated(keep=False)]
    # Identifiers break ties, so that the order of the rows does not matter.
    rows = rows.sort_values(["last_day", "id" if "id" in rows else "source_id"])

    def follows(originals: pd.Series, *same: str) -> pd.Series:
        so_far = originals.groupby([rows[name] for name in ("site", *same)], dropna=False).cumsum()
        return so_far > originals

    flags = np.zeros(len(place), np.int32)
    verified, voucher = rows["verified"], rows["voucher"]
    flags[rows.index] = _bits(
        (Flag.DUPLICATE, follows(verified)),
        (Flag.DUPLICATE_VOUCHER, voucher & follows(verified & voucher)),
        (Flag.REISSUED, rows["last_day"].notna() & follows(verified, "first_day", "last_day")),
    )
    return flags
