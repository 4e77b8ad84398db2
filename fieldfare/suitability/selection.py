"""The overfitting rule: simplify a member that overfits, and drop it if that fails."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fieldfare.metrics import auc
from fieldfare.progress import Progress, part_of
from fieldfare.suitability.cross_validation import Attempt, Failure, Fit, Fitter, HeldOut
from fieldfare.suitability.recipe import MemberRecipe

_CHANCE = 0.5
_FIRST_ROUND_SHARE = 0.8


@dataclass(frozen=True)
class Trial:
    """An attempt, fitted on all rows and cross-validated."""

    attempt: Attempt
    fit: Fit
    held_out: HeldOut

    @property
    def train_auc(self) -> float:
        return auc(self.held_out.presence, self.fit.scores)

    @property
    def gap(self) -> float:
        return self.train_auc - self.held_out.auc


@dataclass(frozen=True)
class Decision:
    recipe: MemberRecipe
    trial: Trial | None  # None if nothing could be fitted
    kept: bool
    note: str


def select_members(
    recipes: Sequence[MemberRecipe],
    fitter: Fitter,
    folds: NDArray[np.intp],
    limit: float,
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
            if isinstance(outcome, Failure) or outcome.gap >= limit:
                simpler.append(attempt.simplified())
        attempts, start = [attempt for attempt in simpler if attempt], end

    return _keep_best(
        [
            _decide(trials[recipe.name], limit)
            if trials[recipe.name]
            else Decision(recipe, None, False, failures[recipe.name])
            for recipe in recipes
        ]
    )


def _run_trials(
    attempts: list[Attempt], fitter: Fitter, folds: NDArray[np.intp], progress: Progress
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
            outcomes.append(Failure("It found no signal, and predicts one value everywhere."))
        else:
            outcomes.append(Trial(attempt, fit, held_out))
    return outcomes


def _decide(trials: list[Trial], limit: float) -> Decision:
    trial = trials[-1]
    recipe = trial.attempt.recipe
    if trial.gap >= limit:
        trial = max(trials, key=lambda trial: trial.held_out.auc)
        note = (
            f"It overfits, and simplifying did not help: training AUC exceeds "
            f"cross-validated AUC by {trial.gap:.3f}, and the limit is {limit}."
        )
        return Decision(recipe, trial, False, note)
    if trial.held_out.auc <= _CHANCE:
        return Decision(recipe, trial, False, "It does no better than chance on held-out cells.")
    if len(trials) > 1:
        note = (
            f"Simplified, because training AUC exceeded cross-validated AUC by {trials[0].gap:.3f}."
        )
        return Decision(recipe, trial, True, note)
    note = "Simplified, because the first fit failed." if trial.attempt.level else ""
    return Decision(recipe, trial, True, note)


def _keep_best(decisions: list[Decision]) -> list[Decision]:
    best = max(
        decisions, key=lambda decision: decision.trial.held_out.auc if decision.trial else -1
    )
    if best.kept or best.trial is None:
        return decisions
    spared = Decision(best.recipe, best.trial, True, f"{best.note} It stays as the best member.")
    return [spared if decision is best else decision for decision in decisions]
