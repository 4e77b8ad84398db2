"""A stored model's predictions against the assessments that were published after it."""

from collections.abc import Collection, Hashable
from typing import Any

import numpy as np
import pandas as pd

from fieldfare.field_test.accuracy import accuracy
from fieldfare.field_test.criteria import Criteria, Outcome
from fieldfare.threat.evaluation import confusion, rates


def field_test(
    called: pd.Series,
    labels: pd.DataFrame,
    *,
    cutoff: int | None,
    trained: Collection[Hashable],
    criteria: Criteria | None = None,
) -> dict[str, Any]:
    """Return a map's accuracy report, with each taxon as one site and chance as `suitable_share`.

    `called` is the predictions' `threatened`, `labels` is today's `Labels.rows`, `cutoff` is the
    last year that training could see, and `trained` is `model.training.index`. A model with no
    cut-off is tested by every dated assessment of a taxon that did not train it.
    """
    calls = called.astype("boolean").reindex(labels.index)
    reasons = {
        "no_label": labels["threatened"].isna(),
        "before_cutoff": ~(labels["year"].astype(float) > (cutoff or 0)),
        # The model remembers a training taxon's label, which a reassessment seldom changes.
        "trained": labels.index.isin(list(trained)),
        "not_covered": calls.isna(),
    }
    excluded = np.select([np.asarray(hit, bool) for hit in reasons.values()], list(reasons), "")
    counted = labels[excluded == ""]
    truth, calls = counted["threatened"].to_numpy(bool), calls[counted.index].to_numpy(bool)
    outcomes = np.where(truth == calls, Outcome.HIT, Outcome.MISS)
    tally = pd.DataFrame(
        {"outcome": outcomes, "site": range(len(counted)), "n": 1, "unknown_error": False}
    )
    chance = float(max(truth.mean(), 1 - truth.mean())) if len(truth) else 0
    report = accuracy(tally, suitable_share=chance, criteria=criteria or Criteria())
    return report | {
        **rates(truth, calls),
        "suitable_share": chance or None,
        "chance": chance or None,
        "confusion": confusion(counted["category"], calls),
        "excluded": {why: count for why in reasons if (count := int((excluded == why).sum()))},
    }
