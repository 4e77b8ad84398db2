"""How exposed a piece of land is to an invasive taxon."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.spatial import KDTree

from fieldfare.cleaning.sphere import EARTH_RADIUS_KM, Points, directions
from fieldfare.surveys.distances import PLACE, nearest

SAME_SITE_KM = 0.1
NEAREST_TREATMENTS = 8
HALVING_KM = 5
REACH_KM = 50


@dataclass(frozen=True)
class Invasion:
    uninvaded_km2: float
    exposed_km2: float
    nearest_untreated_km: float | None


def invasion(
    habitat: Points, km2: NDArray[np.float64], finds: pd.DataFrame, *, cell_size: float
) -> Invasion:
    """`finds` has `longitude`, `latitude`, `finding` and `last_day`. `km2` weighs each place."""
    finds = finds.assign(last_day=finds["last_day"].fillna(pd.Timestamp(1700, 1, 1)))
    standing = _not_since(finds[finds["finding"] != "eradicated"], finds, "eradicated")
    untreated = _not_since(standing[standing["finding"] == "found"], finds, "treated")
    invaded_km = max(SAME_SITE_KM, cell_size / 2000)
    is_free = nearest(habitat, standing[PLACE].to_numpy())[0] > invaded_km
    distance = nearest(habitat[is_free], untreated[PLACE].to_numpy())[0]
    distance[distance > REACH_KM] = np.inf
    least = float(distance.min(initial=np.inf))
    return Invasion(
        uninvaded_km2=float(km2[is_free].sum()),
        exposed_km2=float(km2[is_free] @ 0.5 ** (distance / HALVING_KM)),
        nearest_untreated_km=least if np.isfinite(least) else None,
    )


def _not_since(sites: pd.DataFrame, finds: pd.DataFrame, finding: str) -> pd.DataFrame:
    """Keep the sites at which nobody reported `finding` on the same day or later."""
    work = finds[finds["finding"] == finding].groupby(PLACE, as_index=False)["last_day"].max()
    if work.empty or sites.empty:
        return sites
    chords, rows = KDTree(directions(work[PLACE].to_numpy())).query(
        directions(sites[PLACE].to_numpy()),
        k=NEAREST_TREATMENTS,
        distance_upper_bound=SAME_SITE_KM / EARTH_RADIUS_KM,
    )
    days = work["last_day"].to_numpy().take(rows, mode="clip")
    is_since = np.isfinite(chords) & (days >= sites["last_day"].to_numpy()[:, None])
    return sites[~is_since.any(axis=1)]
