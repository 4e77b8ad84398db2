"""Fits members on all rows and on every fold, and gathers their held-out predictions."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fieldfare.errors import CannotModelError
from fieldfare.learners.model import Model
from fieldfare.metrics import auc
from fieldfare.progress import Progress, silent
from fieldfare.suitability.folds import random_folds
from fieldfare.suitability.recipe import MemberRecipe
from fieldfare.suitability.training_rows import TrainingRows
from fieldfare.suitability.workers import results_anywhere

_INNER_FOLDS = 3
# A fit holds some 50 MB, so memory would otherwise grow with the cores.
_MOST_FITS_AT_ONCE = 16


@dataclass(frozen=True)
class Attempt:
    """A member at one degree of simplification."""

    recipe: MemberRecipe
    level: int = 0

    def simplified(self) -> Attempt | None:
        is_last = self.level + 1 == len(self.recipe.attempts)
        return None if is_last else Attempt(self.recipe, self.level + 1)


@dataclass(frozen=True)
class Split:
    """The rows that a fit must not see, and the layers that the other rows chose for it."""

    held_out: NDArray[np.bool_]
    layers: tuple[str, ...]


@dataclass(frozen=True)
class Fit:
    """`scores` are for the held-out rows; or, if none were held out, for the training rows."""

    model: Model
    layers: tuple[str, ...]
    parameters: dict[str, Any]
    scores: NDArray[np.float32]
    weight: float  # in the ensemble's mean
    pairs: Sequence[dict[str, Any]] = ()  # those of an ensemble of small models


@dataclass(frozen=True)
class HeldOut:
    """Every row's score from the model that was fitted without its fold, and that one's weight."""

    presence: NDArray[np.bool_]
    scores: NDArray[np.float32]
    weights: NDArray[np.float64]

    @cached_property
    def auc(self) -> float:
        return auc(self.presence, self.scores)


@dataclass(frozen=True)
class Failure:
    reason: str


@dataclass(frozen=True)
class Fitter:
    """With `tune`, each fit chooses its degree of simplification on its own training rows."""

    rows: TrainingRows
    choose_layers: Callable[[TrainingRows], tuple[str, ...]]
    seed: int
    workers: int | None
    tune: bool = False

    @cached_property
    def _whole(self) -> Split:
        return Split(np.zeros_like(self.rows.presence), self.choose_layers(self.rows))

    def splits(self, folds: NDArray[np.intp]) -> list[Split]:
        masks = [folds == fold for fold in np.unique(folds)]
        return [Split(mask, self.choose_layers(self.rows.take(~mask))) for mask in masks]

    def fit_all_rows(self, attempts: Sequence[Attempt], progress: Progress) -> list[Fit | Failure]:
        fits: list[Fit | Failure] = []
        tasks = [(attempt, self._whole) for attempt in attempts]
        with self._fits(tasks) as results:
            for attempt in attempts:
                progress(len(fits) / len(attempts), f"Fitting {attempt.recipe.label}")
                fits.append(next(results))
        return fits

    def cross_validate(
        self, attempts: Sequence[Attempt], splits: Sequence[Split], progress: Progress
    ) -> list[HeldOut | Failure]:
        tasks = [(attempt, split) for attempt in attempts for split in splits]
        presence = self.rows.presence
        outcomes: list[HeldOut | Failure] = []
        with self._fits(tasks) as results:
            for attempt in attempts:
                scores, weights = np.empty(presence.size, np.float32), np.empty(presence.size)
                failure = None
                for fold, split in enumerate(splits):
                    done = len(outcomes) * len(splits) + fold
                    progress(done / len(tasks), f"Cross-validating {attempt.recipe.label}")
                    if isinstance(fit := next(results), Failure):
                        failure = fit
                    else:
                        scores[split.held_out], weights[split.held_out] = fit.scores, fit.weight
                outcomes.append(failure or HeldOut(presence, scores, weights))
        return outcomes

    def _fits(
        self, tasks: Sequence[tuple[Attempt, Split]]
    ) -> AbstractContextManager[Iterator[Fit | Failure]]:
        return results_anywhere(self._fit, tasks, self.workers, most_here=_MOST_FITS_AT_ONCE)

    def _fit(self, task: tuple[Attempt, Split]) -> Fit | Failure:
        attempt, split = task
        rows, final = self.rows.with_layers(split.layers), not split.held_out.any()
        training = rows.take(~split.held_out)
        if not training.has_both_classes:
            return Failure("One fold holds all of the presences or all of the background.")
        if not split.layers:
            return Failure("No layer varies outside one of the folds.")
        level = self._best_level(attempt.recipe, training) if self.tune else attempt.level
        learner = attempt.recipe.build(
            level, categorical=rows.categorical_columns, seed=self.seed, final=final
        )
        try:
            learner.fit(training.values, training.presence.astype(int))
        except (CannotModelError, np.linalg.LinAlgError) as error:
            return Failure(f"The fit failed: {error}")
        if hasattr(learner, "out_of_bag_"):
            scores = learner.out_of_bag_.astype(np.float32)
        else:
            scored = rows.values if final else rows.values[split.held_out]
            scores = learner.model_.predict(np.ascontiguousarray(scored.T, dtype=np.float32))
        if np.isnan(scores).any():
            return Failure("The fit gave predictions that are not numbers.")
        pairs = [pair.named(split.layers) for pair in getattr(learner, "pairs_", ())]
        weight = attempt.recipe.weight * getattr(learner, "skill_", 1.0)
        return Fit(learner.model_, split.layers, learner.get_params(), scores, weight, pairs)

    def _best_level(self, recipe: MemberRecipe, rows: TrainingRows) -> int:
        attempts = [Attempt(recipe, level) for level in range(len(recipe.attempts))]
        if len(attempts) == 1:
            return 0
        inner = replace(self, rows=rows, choose_layers=lambda _: rows.names, workers=1, tune=False)
        folds = random_folds(rows, _INNER_FOLDS, np.random.default_rng(self.seed))
        outcomes = inner.cross_validate(attempts, inner.splits(folds), silent)
        return int(np.argmax([o.auc if isinstance(o, HeldOut) else 0 for o in outcomes]))
