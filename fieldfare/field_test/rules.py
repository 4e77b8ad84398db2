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
from fieldfare.metrics import threshold_for_sensitivity
from fieldfare.progress import Progress, silent
from fieldfare.suitability.ensemble import Cutoff, Ensemble, combine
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
        shares = SENSITIVITIES if ENSEMBLE in self.predictions.spatial else ()
        return {f"sensitivity:{share}": self.threshold_holding(share) for share in shares}

    def threshold_holding(self, share: float) -> float:
        held_out = self.predictions.spatial[ENSEMBLE][self.rows.presence]
        return threshold_for_sensitivity(held_out, share)

    def sensitivity(self, cutoff: Cutoff, held_out: Scores) -> float | None:
        if ENSEMBLE not in held_out:
            return None
        members = self.ensemble.members
        scores, thresholds = [held_out[m.name] for m in members], [m.threshold for m in members]
        prediction = combine(held_out[ENSEMBLE], scores, thresholds, cutoff)
        return float(prediction.suitable[self.rows.presence].mean())


def cutoff_for(rule: str, trained: TrainedMap | None) -> Cutoff:
    """Read `threshold:X` or, for a map that was trained here, `votes:K` or `sensitivity:X`."""
    if found := re.fullmatch(r"threshold:([0-9]*\.?[0-9]+(e-[0-9]+)?)", rule):
        if float(found[1]) <= 1:
            return Cutoff("suitability", float(np.float32(found[1])))
    elif trained and rule.startswith(("votes:", "sensitivity:")):
        parsed = parse_rule(rule)
        if isinstance(parsed, VotesRule) and parsed.votes <= len(trained.ensemble.members):
            return Cutoff("votes", parsed.votes)
        if isinstance(parsed, SensitivityRule) and trained.sensitivity_rules():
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
    spatial = trained.sensitivity(cutoff, trained.predictions.spatial)
    sensitivities = {
        "held_out_sensitivity": trained.sensitivity(cutoff, trained.predictions.random),
        "spatial_sensitivity": spatial,
    }
    if not rule.startswith("threshold:"):
        settings = replace(settings, rule=rule)
    elif spatial is not None:
        # A retrained model has another scale, so it keeps the share that this threshold holds.
        settings = replace(settings, rule=f"sensitivity:{max(math.ceil(spatial * 100), 1) / 100}")
    summary = summary | {"cutoff": asdict(cutoff), "ensemble": summary["ensemble"] | sensitivities}
    ensemble = replace(trained.ensemble, cutoff=cutoff)
    save_ensemble(ensemble, folder, settings=settings, summary=summary)
    return settings, summary
