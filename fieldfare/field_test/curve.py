"""The rate that each way of cutting a map would catch, against the area that it leaves."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from fieldfare.field_test.landscape import Landscape
from fieldfare.rasters.coverage import at_or_above

STEPS = 50


def curve(
    counted: pd.DataFrame, landscape: Landscape, thresholds: Mapping[str, float]
) -> list[dict[str, Any]]:
    """Return a point for each rule's threshold. `counted` has each report's `value` and `site`."""
    if counted.empty:
        return []
    _, site = np.unique(counted["site"], return_inverse=True)
    at_site = np.bincount(site)
    points = []
    for rule, threshold in thresholds.items():
        caught = at_or_above(counted["value"], threshold, landscape.dtype)
        points.append(
            {
                "rule": rule,
                "suitable_share": landscape.share_at_or_above(threshold),
                "rate": float(caught.mean()),
                "site_rate": float((np.bincount(site, caught) / at_site).mean()),
            }
        )
    return points


def threshold_curve(counted: pd.DataFrame, landscape: Landscape) -> list[dict[str, Any]]:
    """Cut the map at even steps of area, from the smallest up."""
    values = landscape.quantiles(np.arange(STEPS)[::-1] / STEPS)
    rules = {f"threshold:{value:.6g}": float(f"{value:.6g}") for value in values}
    return curve(counted, landscape, rules)
