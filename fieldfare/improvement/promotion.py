"""Whether a new map has proved better, however often one asks."""

import math
from typing import Any

import pandas as pd

from fieldfare.field_test.criteria import Criteria
from fieldfare.field_test.statistics import SiteEvidence
from fieldfare.improvement.paired import site_gains


def proof(pairs: pd.DataFrame, criteria: Criteria) -> dict[str, Any]:
    """Each site where the maps differ votes for one. `state` is too_few, unproven or proven.

    If a vote is no likelier for the new map than for the old, the mixture likelihood ratio ever
    reaches 1 / alpha with a chance of at most alpha.
    """
    gains = site_gains(pairs)
    won, lost = int((gains > 0).sum()), int((gains < 0).sum())
    log_ratio = SiteEvidence(won / (won + lost), won + lost).log_evidence_above(0.5) if won else 0
    p_value = math.exp(-max(0, log_ratio))
    if len(pairs) < criteria.minimum_reports or len(gains) < criteria.minimum_sites:
        state = "too_few"
    else:
        # Many slight wins must not outvote a few heavy losses.
        state = "proven" if p_value <= criteria.alpha and gains.mean() > 0 else "unproven"
    counts = {"reports": len(pairs), "sites": len(gains), "won": won, "lost": lost}
    return {"state": state, **counts, "p_value": p_value, "alpha": criteria.alpha}
