"""From a table of presences and background to an evaluated ensemble."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from fieldfare.errors import CannotModelError
from fieldfare.learners.blas import single_threaded_blas
from fieldfare.metrics import threshold_for_sensitivity
from fieldfare.progress import Progress, part_of, silent
from fieldfare.suitability.cross_validation import Failure, Fitter, HeldOut
from fieldfare.suitability.ensemble import Cutoff, Ensemble, Member, combine, mean_suitability
from fieldfare.suitability.folds import random_folds, spatial_folds
from fieldfare.suitability.recipe import PAPER_RECIPE, MemberRecipe
from fieldfare.suitability.rule import VotesRule, parse_rule
from fieldfare.suitability.screen import screen_layers
from fieldfare.suitability.selection import Decision, select_members
from fieldfare.suitability.settings import Settings
from fieldfare.suitability.training_rows import TrainingRows

_WEAK_AUC = 0.6


@dataclass(frozen=True)
class Training:
    ensemble: Ensemble
    summary: dict[str, Any]  # layers, members, ensemble, rule, cutoff and notes


def train_ensemble(
    rows: TrainingRows,
    settings: Settings,
    *,
    recipes: Sequence[MemberRecipe] = PAPER_RECIPE,
    workers: int | None = None,
    progress: Progress = silent,
) -> Training:
    progress(0, "Screening the layers")
    screened = screen_layers(rows, limit=settings.correlation_limit, pinned=settings.pinned)
    if not any(layer.kept for layer in screened):
        raise CannotModelError("No layer varies among the training cells.")
    rows = rows.with_layers(tuple(sorted(layer.name for layer in screened if layer.kept)))

    rng, fitter = np.random.default_rng(settings.seed), Fitter(rows, settings.seed, workers)
    with single_threaded_blas():
        folds = random_folds(rows, settings.folds, rng)
        decisions = select_members(
            recipes, fitter, folds, settings.overfitting_limit, part_of(progress, 0.02, 0.75)
        )
        trials = [decision.trial for decision in decisions if decision.trial]
        outcomes = fitter.cross_validate(
            [trial.attempt for trial in trials],
            spatial_folds(rows, settings.spatial_folds, rng),
            part_of(progress, 0.75, 1, "Spatial blocks: "),
        )
    spatial = {
        trial.attempt.recipe.name: outcome
        for trial, outcome in zip(trials, outcomes, strict=True)
        if not isinstance(outcome, Failure)
    }
    kept = {d.recipe.name: d.trial for d in decisions if d.kept and d.trial}
    if not kept:
        reasons = " ".join(f"{decision.recipe.label}: {decision.note}" for decision in decisions)
        raise CannotModelError(f"No member could be fitted. {reasons}")

    members = tuple(Member(n, t.fit.model, t.held_out.cut.threshold) for n, t in kept.items())
    by_random = [trial.held_out for trial in kept.values()]
    by_block = [spatial[name] for name in kept] if kept.keys() <= spatial.keys() else None
    cutoff = _cutoff(settings.rule, len(members), by_block)
    classes = {
        rows.names[j]: np.unique(rows.values[:, j]).tolist() for j in rows.categorical_columns
    }
    ensemble = Ensemble(rows.names, classes, members, cutoff)
    summary = {
        "layers": [asdict(layer) for layer in screened],
        "members": [_member_summary(d, spatial.get(d.recipe.name)) for d in decisions],
        "ensemble": _ensemble_summary(ensemble, by_random, by_block),
        "rule": settings.rule,
        "cutoff": asdict(cutoff),
        "notes": _notes(settings.rule, len(members), _mean_of(by_random)),
    }
    return Training(ensemble, summary)


def _mean_of(members: list[HeldOut]) -> HeldOut:
    return HeldOut(members[0].presence, mean_suitability([member.scores for member in members]))


def _cutoff(rule_text: str, members: int, by_block: list[HeldOut] | None) -> Cutoff:
    rule = parse_rule(rule_text)
    if isinstance(rule, VotesRule):
        return Cutoff("votes", min(rule.votes, members))
    if by_block is None:
        raise CannotModelError(f"{rule} needs spatial cross-validation, which failed here.")
    mean = _mean_of(by_block)
    return Cutoff("suitability", threshold_for_sensitivity(mean.scores[mean.presence], rule.share))


def _scores(prefix: str, held_out: HeldOut | None) -> dict[str, float | None]:
    return {
        f"{prefix}_auc": held_out.auc if held_out else None,
        f"{prefix}_tss": held_out.cut.tss if held_out else None,
    }


def _member_summary(decision: Decision, by_block: HeldOut | None) -> dict[str, Any]:
    trial = decision.trial
    return {
        "name": decision.recipe.name,
        "label": decision.recipe.label,
        "kept": decision.kept,
        "note": decision.note,
        "parameters": trial.fit.parameters if trial else None,
        "threshold": trial.held_out.cut.threshold if trial else None,
        "cv_sensitivity": trial.held_out.cut.sensitivity if trial else None,
        "train_auc": trial.train_auc if trial else None,
        **_scores("cv", trial.held_out if trial else None),
        **_scores("spatial", by_block),
    }


def _ensemble_summary(
    ensemble: Ensemble, by_random: list[HeldOut], by_block: list[HeldOut] | None
) -> dict[str, float | None]:
    def sensitivity(members: list[HeldOut]) -> float:
        scores = [member.scores[member.presence] for member in members]
        thresholds = [member.threshold for member in ensemble.members]
        return float(combine(scores, thresholds, ensemble.cutoff).suitable.mean())

    return {
        **_scores("cv", _mean_of(by_random)),
        **_scores("spatial", _mean_of(by_block) if by_block else None),
        "held_out_sensitivity": sensitivity(by_random),
        "spatial_sensitivity": sensitivity(by_block) if by_block else None,
    }


def _notes(rule_text: str, members: int, mean: HeldOut) -> list[str]:
    notes, rule = [], parse_rule(rule_text)
    if isinstance(rule, VotesRule) and rule.votes > members:
        notes.append(
            f"The rule asks for {rule.votes} votes, but the ensemble kept {members} of its "
            "members. A cell is suitable where all of those agree."
        )
    if mean.auc < _WEAK_AUC:
        notes.append(
            f"The cross-validated AUC is {mean.auc:.2f}: these layers barely tell the presences "
            "from the background."
        )
    return notes
