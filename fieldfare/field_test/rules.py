"""Every other way to cut a stored map into suitable or not, and drawing one of them."""

import math
import re
import shutil
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from numpy.typing import NDArray

from fieldfare.errors import InputError
from fieldfare.field_test.outside_maps import draw_suitable
from fieldfare.progress import Progress, silent
from fieldfare.suitability.cutoffs import share_held, threshold_holding
from fieldfare.suitability.ensemble import Cutoff, Ensemble, combine
from fieldfare.suitability.folds import site_votes
from fieldfare.suitability.predictions import ENSEMBLE, Predictions, Scores
from fieldfare.suitability.rule import SensitivityRule, VotesRule, parse_rule
from fieldfare.suitability.settings import Settings
from fieldfare.suitability.storage import PREDICTIONS, TRAINING_ROWS, load_ensemble, save_ensemble
from fieldfare.suitability.training_rows import TrainingRows

SENSITIVITIES = (0.7, 0.8, 0.85, 0.9, 0.95, 0.99)


@dataclass(frozen=True)
class TrainedMap:
    """What training left in a map's folder."""

    ensemble: Ensemble
    predictions: Predictions
    rows: TrainingRows

    @classmethod
    def load(cls, folder: Path) -> TrainedMap:
        return cls(
            load_ensemble(folder),
            Predictions.load(folder / PREDICTIONS),
            TrainingRows.load(folder / TRAINING_ROWS),
        )

    @property
    def presence_cells(self) -> NDArray[np.int64]:
        return self.rows.cells[self.rows.presence]

    def votes_rules(self) -> dict[str, float]:
        return {f"votes:{votes}": votes for votes in range(len(self.ensemble.members), 0, -1)}

    def sensitivity_rules(self) -> dict[str, float]:
        return {f"sensitivity:{share}": self.threshold_holding(share) for share in SENSITIVITIES}

    def threshold_holding(self, share: float) -> float:
        held_out = self.predictions.random[ENSEMBLE][self.rows.presence]
        return threshold_holding(share, held_out, site_votes(self.rows))

    def caught(self, cutoff: Cutoff, held_out: Scores) -> NDArray[np.bool_]:
        members = self.ensemble.members
        scores, thresholds = [held_out[m.name] for m in members], [m.threshold for m in members]
        prediction = combine(held_out[ENSEMBLE], scores, thresholds, cutoff)
        return prediction.suitable[self.rows.presence] == 1


def cutoff_for(rule: str, trained: TrainedMap | None) -> Cutoff:
    """Read `threshold:X` or, for a map that was trained here, `votes:K` or `sensitivity:X`."""
    if found := re.fullmatch(r"threshold:([0-9]*\.?[0-9]+(e-[0-9]+)?)", rule):
        if float(found[1]) <= 1:
            return Cutoff("suitability", float(np.float32(found[1])))
    elif trained and rule.startswith(("votes:", "sensitivity:")):
        parsed = parse_rule(rule)
        if isinstance(parsed, VotesRule) and parsed.votes <= len(trained.ensemble.members):
            return Cutoff("votes", parsed.votes)
        if isinstance(parsed, SensitivityRule):
            return Cutoff("suitability", trained.threshold_holding(parsed.share))
    others = [*trained.votes_rules(), *trained.sensitivity_rules()] if trained else []
    choices = ", ".join(["threshold:X with X from 0 to 1", *others])
    raise InputError(f"This map cannot be cut by the rule {rule[:40]!r}. Use {choices}.")


def redraw(source: Path, cutoff: Cutoff, folder: Path, progress: Progress = silent) -> None:
    """Copy a map's members and rasters from `source`, and draw suitable.tif anew."""
    for path in (*source.glob("*.npz"), *source.glob("votes.tif"), source / "suitability.tif"):
        shutil.copyfile(path, folder / path.name)
    with rasterio.open(source / f"{cutoff.output}.tif") as dataset:
        draw_suitable(dataset, cutoff.threshold, folder, progress)


def save_recut(
    trained: TrainedMap,
    rule: str,
    folder: Path,
    *,
    settings: Settings,
    summary: dict[str, Any],
) -> tuple[Settings, dict[str, Any]]:
    """Store the ensemble under another rule. Return its settings and summary."""
    cutoff = cutoff_for(rule, trained)
    caught, blocks = trained.caught(cutoff, trained.predictions.random), trained.predictions.spatial
    spatial = float(trained.caught(cutoff, blocks).mean()) if ENSEMBLE in blocks else None
    sensitivities = {"held_out_sensitivity": float(caught.mean()), "spatial_sensitivity": spatial}
    if rule.startswith("threshold:"):
        # A retrained model has another scale, so it keeps the share that this threshold holds.
        percent = math.ceil(round(100 * share_held(caught, site_votes(trained.rows)), 9))
        rule = f"sensitivity:{max(percent, 1) / 100}"
    settings = replace(settings, rule=rule)
    summary = summary | {"cutoff": asdict(cutoff), "ensemble": summary["ensemble"] | sensitivities}
    ensemble = replace(trained.ensemble, cutoff=cutoff)
    save_ensemble(ensemble, folder, settings=settings, summary=summary)
    return settings, summary
