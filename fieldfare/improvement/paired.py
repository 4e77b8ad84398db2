"""Two maps on the same reports.

`pairs` has a row for each report: its `site`, and whether the `old` and the `new` map caught it.
"""

from typing import Any

import pandas as pd
from scipy.special import bdtr, chdtrc

EXACT_BELOW = 25


def mcnemar(gained: int, lost: int, *, exact_below: int = EXACT_BELOW) -> dict[str, Any]:
    """Test, two-sided, whether discordant pairs fall either way alike."""
    discordant = gained + lost
    if is_exact := discordant < max(exact_below, 1):
        statistic, p_value = None, min(1.0, 2 * bdtr(min(gained, lost), discordant, 0.5))
    else:
        statistic = max(abs(gained - lost) - 1, 0) ** 2 / discordant
        p_value = chdtrc(1, statistic)
    test = {"statistic": statistic, "p_value": float(p_value), "exact": is_exact}
    return {"gained": gained, "lost": lost, **test}


def site_gains(pairs: pd.DataFrame) -> pd.Series:
    """Return the new map's rate less the old one's, at each site."""
    return (pairs["new"].astype(int) - pairs["old"].astype(int)).groupby(pairs["site"]).mean()


def compare(
    pairs: pd.DataFrame, *, old_share: float, new_share: float, alpha: float
) -> dict[str, Any]:
    """`catches` goes by the test by site, which is the test by report where none cluster."""
    old, new, gains = pairs["old"].astype(bool), pairs["new"].astype(bool), site_gains(pairs)
    by_site = mcnemar(int((gains > 0).sum()), int((gains < 0).sum()))
    direction = "more" if by_site["gained"] > by_site["lost"] else "fewer"

    def side(hits: pd.Series, share: float) -> dict[str, Any]:
        rate = float(hits.mean()) if len(hits) else None
        return {"hits": int(hits.sum()), "rate": rate, "suitable_share": share}

    return {
        "reports": len(pairs),
        "sites": len(gains),
        "old": side(old, old_share),
        "new": side(new, new_share),
        "rate_change": float(new.mean() - old.mean()) if len(pairs) else None,
        "share_change": new_share - old_share,
        "by_report": mcnemar(int((new & ~old).sum()), int((old & ~new).sum())),
        "by_site": by_site,
        "catches": direction if by_site["p_value"] < alpha else "unclear",
    }
