"""Fits every species of a table of sites and predicts at other points, with no evaluation."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from fieldfare.errors import CannotModelError
from fieldfare.learners.blas import single_threaded_blas
from fieldfare.learners.model import Model
from fieldfare.progress import Progress, silent
from fieldfare.suitability.background import at_most
from fieldfare.suitability.community import Community, network_weight
from fieldfare.suitability.cross_validation import Attempt, Fit, Fitter
from fieldfare.suitability.ensemble import mean_suitability
from fieldfare.suitability.recipe import recipes_for
from fieldfare.suitability.sampling import require_presences
from fieldfare.suitability.screen import Screen
from fieldfare.suitability.settings import MIN_PRESENCE_CELLS, Settings
from fieldfare.suitability.training_rows import TrainingRows
from fieldfare.suitability.workers import results_anywhere


@dataclass(frozen=True)
class PointPredictions:
    suitability: dict[str, NDArray[np.float32]]  # NaN where a point lacks a value
    skipped: dict[str, str]  # the species without a model, each with the reason


def predict_points(
    sites: TrainingRows,
    species: Mapping[str, NDArray[np.intp]],
    background: NDArray[np.bool_],
    points: NDArray[np.float32],
    settings: Settings,
    *,
    workers: int | None = None,
    progress: Progress = silent,
) -> PointPredictions:
    """`sites` has one row for each place, and `species` lists each one's rows among them.

    `points` is (points, layers), in the order of `sites.names`.
    """
    complete = np.isfinite(points).all(axis=1)
    layers = dict(zip(sites.names, points[complete].T, strict=True))
    contrast = at_most(np.flatnonzero(background), settings.background_cells, settings.seed)
    community = Community(sites, list(species.values()), background, settings)
    if not community.sites.names:
        raise CannotModelError("No predictor varies among the training sites.")
    progress(0, "Fitting the shared network")
    network = community.network if settings.recipe == "default" and len(species) > 1 else None

    def at_points(model: Model, names: tuple[str, ...]) -> NDArray[np.float32]:
        return model.predict(np.array([layers[name] for name in names]))

    def predict(task: tuple[int, NDArray[np.intp]]) -> NDArray[np.float32] | CannotModelError:
        taxon, presences = task
        try:
            fits = _fit_members(sites, presences, contrast, settings)
        except CannotModelError as error:
            return error
        scores = [at_points(fit.model, fit.layers) for fit in fits]
        weights = [fit.weight for fit in fits]
        if network:
            scores.append(at_points(network.model(taxon), community.sites.names))
            weights.append(sum(weights) * network_weight(presences.size))
        suitability = np.full(len(points), np.nan, dtype=np.float32)
        suitability[complete] = mean_suitability(scores, weights)
        return suitability

    found = PointPredictions({}, {})
    tasks = enumerate(species.values())
    with single_threaded_blas(), results_anywhere(predict, tasks, workers) as results:
        for done, name in enumerate(species):
            progress(done / len(species), f"Fitting {name}")
            if isinstance(result := next(results), CannotModelError):
                found.skipped[name] = str(result)
            else:
                found.suitability[name] = result
    return found


def _fit_members(
    sites: TrainingRows, presences: NDArray[np.intp], contrast: NDArray, settings: Settings
) -> list[Fit]:
    require_presences(presences.size)
    if np.setdiff1d(contrast, presences).size < MIN_PRESENCE_CELLS:
        raise CannotModelError(
            "There are too few other sites to set it against. Give a background file, or the "
            "records of other species."
        )
    rows = sites.take(np.concatenate([presences, contrast]))
    rows = replace(rows, presence=np.arange(rows.cells.size) < presences.size)
    fitter = Fitter(rows, Screen(rows, settings).kept, settings.seed, 1, settings.tune)
    attempts = [Attempt(recipe) for recipe in recipes_for(settings.recipe, presences.size)]
    outcomes = fitter.fit_all_rows(attempts, silent)
    if fits := [outcome for outcome in outcomes if isinstance(outcome, Fit)]:
        return fits
    reasons = dict.fromkeys(o.reason for o in outcomes if not isinstance(o, Fit))
    raise CannotModelError(f"No member could be fitted. {' '.join(reasons)}")
