"""One learner on chosen layers, for comparing sets of layers on the same rows and folds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fieldfare.errors import CannotModelError, InputError
from fieldfare.learners.model import Model
from fieldfare.progress import silent
from fieldfare.suitability.cross_validation import Attempt, Failure, Fitter
from fieldfare.suitability.folds import both_folds
from fieldfare.suitability.recipe import PAPER_RECIPE
from fieldfare.suitability.settings import Settings
from fieldfare.suitability.training_rows import TrainingRows

LEARNERS = {recipe.name: recipe for recipe in PAPER_RECIPE}


@dataclass(frozen=True)
class SingleModel:
    """The model numbers its layers as they were given. Scores are in the order of the rows."""

    model: Model
    training: NDArray[np.float32]
    held_out: NDArray[np.float32]


def fit_single_model(
    rows: TrainingRows,
    learner: str,
    layers: Sequence[str],
    settings: Settings,
    *,
    spatial: bool = False,
    workers: int | None = None,
) -> SingleModel:
    """Fit one of LEARNERS with no screen, and cross-validate it on the ensemble's own folds."""
    if learner not in LEARNERS:
        raise InputError(f"The learner {learner!r} is not one of {', '.join(LEARNERS)}.")
    if not layers:
        raise InputError("A model needs at least one layer.")
    rows, attempts = rows.with_layers(tuple(layers)), [Attempt(LEARNERS[learner])]
    fitter = Fitter(rows, lambda _: rows.names, settings.seed, workers, settings.tune)
    (fit,) = fitter.fit_all_rows(attempts, silent)
    if isinstance(fit, Failure):
        raise CannotModelError(fit.reason)
    splits = fitter.splits(both_folds(rows, settings)[spatial])
    (held_out,) = fitter.cross_validate(attempts, splits, silent)
    if isinstance(held_out, Failure):
        raise CannotModelError(held_out.reason)
    return SingleModel(fit.model, fit.scores, held_out.scores)
