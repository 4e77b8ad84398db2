"""Where a map's misses gather, and what sets them apart from its hits."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fieldfare.rasters.stack import LayerStack

FEWEST_CELLS = 5


def miss_sites(counted: pd.DataFrame) -> list[dict[str, Any]]:
    """Return each site with a miss, at its first one, those with the most first."""
    missed = counted[~counted["suitable"]].groupby("site")
    sites = missed[["longitude", "latitude"]].first().assign(misses=missed.size())
    sites["reports"] = counted["site"].value_counts().reindex(sites.index)
    return sites.sort_values("misses", ascending=False, kind="stable").to_dict("records")


def telling_layers(counted: pd.DataFrame, stack: LayerStack) -> list[dict[str, Any]]:
    """Rank layers by `separation`: 0 if hits and misses share its values, 1 if they share none.

    It is the largest gap between the two, over any threshold or set of classes. Each cell
    counts once, so that a much-visited patch does not speak for the rest.
    """
    cells = stack.grid.cells_at(counted["longitude"], counted["latitude"])
    places = pd.DataFrame({"cell": cells, "hit": counted["suitable"]}).drop_duplicates()
    is_hit, found = places["hit"].to_numpy(), []
    for layer, values in zip(stack.layers, stack.sample(places["cell"]).T, strict=True):
        hits, misses = (np.sort(values[of & ~np.isnan(values)]) for of in (is_hit, ~is_hit))
        if min(hits.size, misses.size) >= FEWEST_CELLS:
            contrast = _contrast(hits, misses, layer.categorical)
            found.append({"name": layer.name, "categorical": layer.categorical, **contrast})
    return sorted(found, key=lambda layer: -layer["separation"])


def _contrast(hits: NDArray, misses: NDArray, categorical: bool) -> dict[str, float]:
    """Give each side's median or, for classes, the one in which it most outnumbers the other."""
    values = np.union1d(hits, misses)
    of_hits, of_misses = (np.searchsorted(s, values, "right") / s.size for s in (hits, misses))
    gap = of_hits - of_misses
    if categorical:
        gap = np.diff(gap, prepend=0)
        figures = gap.clip(0).sum(), values[gap.argmax()], values[gap.argmin()]
    else:
        figures = np.abs(gap).max(), np.median(hits), np.median(misses)
    return dict(zip(("separation", "at_hits", "at_misses"), map(float, figures), strict=True))
