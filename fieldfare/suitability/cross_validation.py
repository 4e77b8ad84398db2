"""Fits members on all rows and on every fold, and gathers their held-out predictions."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fieldfare.errors import CannotModelError
from fieldfare.learners.model import Model
from fieldfare.metrics import Cut, auc, max_tss_cut
from fieldfare.progress import Progress
from fieldfare.suitability.recipe import MemberRecipe
from fieldfare.suitability.training_rows import TrainingRows
from fieldfare.suitability.workers import results_in_order


@dataclass(frozen=True)
class Attempt:
    """A member at one degree of simplification."""

    recipe: MemberRecipe
    level: int = 0

    def simplified(self) -> "Attempt | None":
        is_last = self.level + 1 == len(self.recipe.attempts)
        return None if is_last else Attempt(self.recipe, self.level + 1)


@dataclass(frozen=True)
class Fit:
    """`scores` are for the held-out rows; or, if none were held out, for the training rows."""

    model: Model
    parameters: dict[str, Any]
    scores: NDArray[np.float32]


@dataclass(frozen=True)
class HeldOut:
    """Every row's score from the model that was fitted without its fold."""

    presence: NDArray[np.bool_]
    scores: NDArray[np.float32]

    @cached_property
    def auc(self) -> float:
        return auc(self.presence, self.scores)

    @cached_property
    def cut(self) -> Cut:
        return max_tss_cut(self.presence, self.scores)


@dataclass(frozen=True)
class Failure:
    reason: str


@dataclass(frozen=True)
class Fitter:
    rows: TrainingRows
    seed: int
    workers: int | None

    def fit_all_rows(self, attempts: Sequence[Attempt], progress: Progress) -> list[Fit | Failure]:
        fits: list[Fit | Failure] = []
        with results_in_order(self._fit, [(a, None) for a in attempts], self.workers) as results:
            for attempt in attempts:
                progress(len(fits) / len(attempts), f"Fitting {attempt.recipe.label}")
                fits.append(next(results))
        return fits

    def cross_validate(
        self, attempts: Sequence[Attempt], folds: NDArray[np.intp], progress: Progress
    ) -> list[HeldOut | Failure]:
        held_out_rows = [folds == fold for fold in np.unique(folds)]
        tasks = [(attempt, rows) for attempt in attempts for rows in held_out_rows]
        outcomes: list[HeldOut | Failure] = []
        with results_in_order(self._fit, tasks, self.workers) as results:
            for attempt in attempts:
                scores, failure = np.empty(folds.size, dtype=np.float32), None
                for fold, rows in enumerate(held_out_rows):
                    done = len(outcomes) * len(held_out_rows) + fold
                    progress(done / len(tasks), f"Cross-validating {attempt.recipe.label}")
                    if isinstance(fit := next(results), Failure):
                        failure = fit
                    else:
                        scores[rows] = fit.scores
                outcomes.append(failure or HeldOut(self.rows.presence, scores))
        return outcomes

    def _fit(self, task: tuple[Attempt, NDArray[np.bool_] | None]) -> Fit | Failure:
        attempt, held_out = task
        values, presence = self.rows.values, self.rows.presence
        training = slice(None) if held_out is None else ~held_out
        if presence[training].all() or not presence[training].any():
            return Failure("One fold holds all of the presences or all of the background.")
        learner = attempt.recipe.build(
            attempt.level,
            categorical=self.rows.categorical_columns,
            seed=self.seed,
            final=held_out is None,
        )
        try:
            learner.fit(values[training], presence[training].astype(int))
        except (CannotModelError, np.linalg.LinAlgError) as error:
            return Failure(f"The fit failed: {error}")
        if hasattr(learner, "out_of_bag_"):
            scores = learner.out_of_bag_.astype(np.float32)
        else:
            scores = learner.predict_proba(values if held_out is None else values[held_out])[:, 1]
        if np.isnan(scores).any():
            return Failure("The fit gave predictions that are not numbers.")
        return Fit(learner.model_, learner.get_params(), scores)
