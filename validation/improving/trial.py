"""A candidate's recipe, trained without the latest reports and then tested on them."""

from typing import Any

import pandas as pd

from fieldfare.errors import CannotModelError
from fieldfare.improvement.paired import compare
from fieldfare.improvement.rehearsal import Stage
from fieldfare.progress import Progress
from models_app.layers.services import open_stack
from models_app.models import ModelVersion
from models_app.trainer import Order, Trainer
from validation.improving.pairs import counted_reports
from validation.improving.rehearsing import rehearse


def trial_run(
    version: ModelVersion, against: ModelVersion, trainer: Trainer | None, progress: Progress
) -> dict[str, Any]:
    """Return the comparison and the day it was `trained_to`, or the `reason` that there is none."""
    if version.is_imported:
        return {"reason": "It was made elsewhere, so it cannot be trained again."}
    if "picked_from" in version.summary:
        return {"reason": "Its rule was picked on the latest reports, so they cannot test it."}
    reports = counted_reports(against, observation__last_day__lte=version.cutoff)
    if reports.empty:
        return {"reason": f"No report up to its cut-off tests version {against.number}."}
    days = reports["last_day"]
    split = max(days.max() - pd.DateOffset(years=1), days.quantile(0.5, interpolation="lower"))
    latest = reports[reports["first_day"] > split]
    if latest.empty:
        return {"reason": "The new reports cannot be split by date into earlier and later."}
    trainer = trainer or Trainer(version.area)
    with open_stack(list(version.layers.order_by("name"))) as stack:
        try:
            fitted = rehearse(trainer, Stage(stack), Order.like(version), split.date(), progress)
        except CannotModelError as reason:
            return {"reason": f"It cannot be trained without the latest reports. {reason}"}
        cells = stack.grid.cells_at(latest["longitude"], latest["latitude"])
        pairs = latest.assign(new=fitted.suitable(cells))
    shares = {"old_share": against.suitable_share, "new_share": fitted.suitable_share}
    figures = compare(pairs, **shares, alpha=against.criteria.alpha)
    return {"trained_to": str(split.date()), **figures}
