"""The overfitting rule: simplify a member that overfits, and drop it if that fails."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from fieldfare.metrics import auc
from fieldfare.progress import Progress, part_of
from fieldfare.suitability.cross_validation import Attempt, Failure, Fit, Fitter, HeldOut, Split
from fieldfare.suitability.folds import Folds
from fieldfare.suitability.recipe import MemberRecipe

_CHANCE = 0.5
_FIRST_ROUND_SHARE = 0.8
_RANDOM_FOLDS_SHARE = 0.75


@dataclass(frozen=True)
class Trial:
    """An attempt, fitted on all rows and cross-validated."""

    level: int
    fit: Fit
    held_out: HeldOut
    by_block: HeldOut | None = None

    @property
    def train_auc(self) -> float:
        return auc(self.held_out.presence, self.fit.scores)

    @property
    def gap(self) -> float:
        return self.train_auc - self.held_out.auc


@dataclass(frozen=True)
class Decision:
    name: str
    label: str
    trial: Trial | None  # None if nothing could be fitted
    kept: bool
    note: str


def select_members(
    recipes: Sequence[MemberRecipe],
    fitter: Fitter,
    folds: tuple[Folds, Folds],
    limit: float | None,
    progress: Progress,
) -> list[Decision]:
    """Decide on the random folds, then add the spatial ones. With no `limit`, all that fit stay."""
    first_part = part_of(progress, 0, _RANDOM_FOLDS_SHARE)
    decisions = _decide_all(recipes, fitter, fitter.splits(folds[0]), limit, first_part)
    outcomes = fitter.cross_validate(
        [Attempt(r, d.trial.level) for r, d in zip(recipes, decisions, strict=True) if d.trial],
        fitter.splits(folds[1]),
        part_of(progress, _RANDOM_FOLDS_SHARE, 1, "Spatial blocks: "),
    )
    finished = []
    for decision in decisions:
        if decision.trial and isinstance(by_block := outcomes.pop(0), HeldOut):
            decision = replace(decision, trial=replace(decision.trial, by_block=by_block))
        finished.append(decision)
    return finished


def _decide_all(
    recipes: Sequence[MemberRecipe],
    fitter: Fitter,
    folds: Sequence[Split],
    limit: float | None,
    progress: Progress,
) -> list[Decision]:
    trials: dict[str, list[Trial]] = {recipe.name: [] for recipe in recipes}
    failures: dict[str, str] = {}
    attempts, start = [Attempt(recipe) for recipe in recipes], 0.0
    while attempts:
        end = start + (1 - start) * _FIRST_ROUND_SHARE
        outcomes = _run_trials(attempts, fitter, folds, part_of(progress, start, end))
        simpler = []
        for attempt, outcome in zip(attempts, outcomes, strict=True):
            if isinstance(outcome, Failure):
                failures[attempt.recipe.name] = outcome.reason
            else:
                trials[attempt.recipe.name].append(outcome)
            if isinstance(outcome, Failure) or (limit and outcome.gap >= limit):
                simpler.append(attempt.simplified())
        attempts, start = [attempt for attempt in simpler if attempt], end

    return _keep_best(
        [
            Decision(recipe.name, recipe.label, *_decide(trials[recipe.name], limit))
            if trials[recipe.name]
            else Decision(recipe.name, recipe.label, None, False, failures[recipe.name])
            for recipe in recipes
        ]
    )


def _run_trials(
    attempts: list[Attempt], fitter: Fitter, folds: Sequence[Split], progress: Progress
) -> list[Trial | Failure]:
    fits = fitter.fit_all_rows(attempts, part_of(progress, 0, 0.1))
    held_outs = fitter.cross_validate(attempts, folds, part_of(progress, 0.1, 1))
    outcomes: list[Trial | Failure] = []
    for attempt, fit, held_out in zip(attempts, fits, held_outs, strict=True):
        if isinstance(fit, Failure):
            outcomes.append(fit)
        elif isinstance(held_out, Failure):
            outcomes.append(held_out)
        elif np.ptp(fit.scores) == 0:
            outcomes.append(Failure(_no_signal(fit)))
        else:
            outcomes.append(Trial(attempt.level, fit, held_out))
    return outcomes


def _no_signal(fit: Fit) -> str:
    if scores := [pair["somers_d"] for pair in fit.pairs if pair["somers_d"] is not None]:
        return f"No pair of layers has a Somers' D above 0. The best has {max(scores):.2f}."
    return "It found no signal, and predicts one value everywhere."


def _decide(trials: list[Trial], limit: float | None) -> tuple[Trial, bool, str]:
    """Return the trial that stands for the member, whether it is kept, and a note."""
    trial = trials[-1]
    if limit and trial.gap >= limit:
        trial = max(trials, key=lambda trial: trial.held_out.auc)
        note = (
            f"It overfits, and simplifying did not help: training AUC exceeds "
            f"cross-validated AUC by {trial.gap:.3f}, and the limit is {limit}."
        )
        return trial, False, note
    if limit and trial.held_out.auc <= _CHANCE:
        return trial, False, "It does no better than chance on held-out cells."
    if len(trials) > 1:
        note = (
            f"Simplified, because training AUC exceeded cross-validated AUC by {trials[0].gap:.3f}."
        )
        return trial, True, note
    note = "Simplified, because the first fit failed." if trial.level else ""
    return trial, True, note


def _keep_best(decisions: list[Decision]) -> list[Decision]:
    best = max(
        decisions, key=lambda decision: decision.trial.held_out.auc if decision.trial else -1
    )
    if best.kept or best.trial is None:
        return decisions
    spared = replace(best, kept=True, note=f"{best.note} It stays as the best member.")
    return [spared if decision is best else decision for decision in decisions]
