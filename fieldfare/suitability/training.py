"""From a table of presences and background to an evaluated ensemble."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fieldfare.errors import CannotModelError
from fieldfare.learners.blas import single_threaded_blas
from fieldfare.progress import Progress, part_of, silent
from fieldfare.suitability.community import Membership
from fieldfare.suitability.cross_validation import Fitter, HeldOut
from fieldfare.suitability.cutoffs import apply_rule, caught, mean_scores
from fieldfare.suitability.ensemble import Cutoff, Ensemble, Member, mean_suitability
from fieldfare.suitability.folds import both_folds, site_votes
from fieldfare.suitability.predictions import ENSEMBLE, Predictions
from fieldfare.suitability.recipe import MemberRecipe, recipes_for
from fieldfare.suitability.rule import parse_rule
from fieldfare.suitability.screen import Screen
from fieldfare.suitability.selection import Decision, Trial, select_members
from fieldfare.suitability.settings import FULL_ENSEMBLE_CELLS, Settings
from fieldfare.suitability.summary import (
    layer_summary,
    member_summary,
    scores_summary,
    training_notes,
)
from fieldfare.suitability.thresholds import choose_cut
from fieldfare.suitability.training_rows import TrainingRows


@dataclass(frozen=True)
class Training:
    ensemble: Ensemble
    predictions: Predictions
    summary: dict[str, Any]  # method, layers, members, ensemble, rule, cutoff and notes


def train_ensemble(
    rows: TrainingRows,
    settings: Settings,
    *,
    recipes: Sequence[MemberRecipe] | None = None,
    membership: Membership | None = None,
    landscape: Callable[[tuple[str, ...]], NDArray[np.float32]] | None = None,
    workers: int | None = None,
    progress: Progress = silent,
) -> Training:
    """With a `membership`, the group's shared network is one of the members.

    `landscape` gives the named layers at random cells. Without it, the background stands in.
    """
    presences = int(rows.presence.sum())
    is_small = presences < FULL_ENSEMBLE_CELLS
    progress(0, "Screening the layers")
    screen = Screen(rows, settings)
    screened = screen.decisions(rows)
    if not any(layer.kept for layer in screened):
        raise CannotModelError("No layer varies among the training cells.")

    fitter = Fitter(rows, screen.kept, settings.seed, workers, settings.tune)
    with single_threaded_blas():
        decisions = select_members(
            recipes or recipes_for(settings.recipe, presences),
            fitter,
            both_folds(rows, settings),
            # Small models and tuning make their choices inside the folds, and leave none for after.
            None if is_small or settings.tune else settings.overfitting_limit,
            part_of(progress, 0.02, 0.95),
        )
    if membership:
        progress(0.95, "Fitting the shared network")
        own = [d.trial for d in decisions if d.kept and d.trial]
        decisions.append(membership.community.decision(membership.taxon, rows, own, workers))
    kept = [d.trial for d in decisions if d.kept and d.trial]
    if not kept:
        reasons = " ".join(f"{decision.label}: {decision.note}" for decision in decisions)
        raise CannotModelError(f"No member could be fitted. {reasons}")

    by_random = [trial.held_out for trial in kept]
    blocks = [trial.by_block for trial in kept if trial.by_block]
    by_block = blocks if len(blocks) == len(kept) else None
    rule, ensemble = apply_rule(
        parse_rule(settings.rule),
        _ensemble(rows, decisions, settings.threshold),
        by_random,
        site_votes(rows),
        landscape or (lambda names: rows.with_layers(names).values[~rows.presence]),
    )
    predictions = _predictions(decisions, kept, by_block)
    scores: dict[str, Any] = scores_summary(rows.presence, predictions, ENSEMBLE) | {
        "held_out_sensitivity": float(caught(ensemble, by_random).mean()),
        "spatial_sensitivity": float(caught(ensemble, by_block).mean()) if by_block else None,
    }
    summary = {
        "method": "small_models" if is_small else "full",
        "layers": [layer_summary(layer, ensemble) for layer in screened],
        "members": [member_summary(d, ensemble, predictions, rows, settings) for d in decisions],
        "ensemble": scores,
        "rule": str(rule),
        "cutoff": asdict(ensemble.cutoff),
        "notes": training_notes(rule, len(kept), scores["cv_auc"], presences),
    }
    return Training(ensemble, predictions, summary)


def _ensemble(rows: TrainingRows, decisions: Sequence[Decision], method: str) -> Ensemble:
    kept = {d.name: d.trial for d in decisions if d.kept and d.trial}
    rows = rows.with_layers(tuple(sorted({n for t in kept.values() for n in t.fit.layers})))
    total = sum(trial.fit.weight for trial in kept.values())
    members = tuple(
        Member(
            name,
            trial.fit.model,
            threshold=choose_cut(rows.presence, trial.held_out.scores, method).threshold,
            weight=trial.fit.weight / total,
            columns=tuple(map(rows.names.index, trial.fit.layers)),
        )
        for name, trial in kept.items()
    )
    classes = {
        rows.names[j]: np.unique(rows.values[:, j]).tolist() for j in rows.categorical_columns
    }
    return Ensemble(rows.names, classes, members, Cutoff("votes", 1))


def _predictions(
    decisions: Sequence[Decision], kept: Sequence[Trial], by_block: Sequence[HeldOut] | None
) -> Predictions:
    trials = {d.name: d.trial for d in decisions if d.trial}
    mean = mean_suitability([t.fit.scores for t in kept], [t.fit.weight for t in kept])
    return Predictions(
        training={name: trial.fit.scores for name, trial in trials.items()} | {ENSEMBLE: mean},
        random={name: trial.held_out.scores for name, trial in trials.items()}
        | {ENSEMBLE: mean_scores([trial.held_out for trial in kept])},
        spatial={name: trial.by_block.scores for name, trial in trials.items() if trial.by_block}
        | ({ENSEMBLE: mean_scores(by_block)} if by_block else {}),
    )
