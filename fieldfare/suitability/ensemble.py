"""A fitted ensemble, and the one way in which it predicts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fieldfare.errors import InputError
from fieldfare.learners.model import Model

NO_DATA = 255


@dataclass(frozen=True)
class Member:
    name: str
    model: Model
    threshold: float
    weight: float  # the members' weights sum to 1
    columns: tuple[int, ...]  # where the model's layers stand among the ensemble's

    def predict(self, layers: NDArray[np.float32]) -> NDArray[np.float32]:
        """Predict for a (layers, cells) array of all the ensemble's layers, with no gaps."""
        uses_all = self.columns == tuple(range(len(layers)))
        return self.model.predict(layers if uses_all else layers[list(self.columns)])


@dataclass(frozen=True)
class Prediction:
    """Where a value is missing, `suitability` is NaN and the others are NO_DATA."""

    suitability: NDArray[np.float32]
    votes: NDArray[np.uint8]
    suitable: NDArray[np.uint8]

    @classmethod
    def missing(cls, shape: int | tuple[int, ...]) -> Prediction:
        no_data = np.full(shape, NO_DATA, dtype=np.uint8)
        return cls(np.full(shape, np.nan, dtype=np.float32), no_data, no_data.copy())

    def fill(self, flat_indices: NDArray[np.intp], part: Prediction) -> None:
        self.suitability.put(flat_indices, part.suitability)
        self.votes.put(flat_indices, part.votes)
        self.suitable.put(flat_indices, part.suitable)


@dataclass(frozen=True)
class Cutoff:
    """A cell is suitable when this output, `votes` or `suitability`, is at least `threshold`."""

    output: str
    threshold: float


def mean_suitability(
    scores: Sequence[NDArray[np.float32]], weights: Sequence[float | NDArray[np.float64]]
) -> NDArray[np.float32]:
    total = np.zeros(scores[0].size)
    for member_scores, weight in zip(scores, weights, strict=True):
        total += np.multiply(member_scores, weight, dtype=np.float64)
    return (total / sum(weights)).astype(np.float32)


def combine(
    suitability: NDArray[np.float32],
    scores: Sequence[NDArray[np.float32]],
    thresholds: Sequence[float],
    cutoff: Cutoff,
) -> Prediction:
    """Turn the members' scores and their mean into the three outputs.

    Thresholds are float32 values and meet float32 scores, so a stored raster gives the same answer.
    """
    votes = np.zeros(suitability.size, dtype=np.uint8)
    for member_scores, threshold in zip(scores, thresholds, strict=True):
        votes += member_scores >= threshold
    deciding = votes if cutoff.output == "votes" else suitability
    return Prediction(suitability, votes, (deciding >= cutoff.threshold).astype(np.uint8))


@dataclass(frozen=True)
class Ensemble:
    layers: tuple[str, ...]
    classes: dict[str, list[float]]  # those seen in training, for each categorical layer
    members: tuple[Member, ...]
    cutoff: Cutoff

    def predict(self, values: ArrayLike) -> Prediction:
        """Predict at points. `values` is (points, layers), in the order of `layers`."""
        size, complete, layers = self._complete(values)
        prediction = Prediction.missing(size)
        prediction.fill(complete, self.predict_complete(layers))
        return prediction

    def predict_members(self, values: ArrayLike) -> dict[str, NDArray[np.float32]]:
        """Return each member's suitability at points, by name. `values` is as for `predict`."""
        size, complete, layers = self._complete(values)
        scores = {member.name: np.full(size, np.nan, np.float32) for member in self.members}
        for member in self.members:
            scores[member.name][complete] = member.predict(layers)
        return scores

    def predict_complete(self, layers: NDArray[np.float32]) -> Prediction:
        """Predict for a (layers, cells) array that has no gaps."""
        scores = [member.predict(layers) for member in self.members]
        mean = mean_suitability(scores, [member.weight for member in self.members])
        return combine(mean, scores, [member.threshold for member in self.members], self.cutoff)

    def _complete(self, values: ArrayLike) -> tuple[int, NDArray[np.intp], NDArray[np.float32]]:
        """Return the number of points, those with every value, and their (layers, points)."""
        rows = np.asarray(values, dtype=np.float32)
        if rows.ndim != 2 or rows.shape[1] != len(self.layers):
            raise InputError(f"The model needs one column for each of {', '.join(self.layers)}.")
        complete = np.flatnonzero(np.isfinite(rows).all(axis=1))
        return len(rows), complete, np.ascontiguousarray(rows[complete].T)

    def has_unseen_class(self, layers: NDArray[np.float32]) -> NDArray[np.bool_]:
        """Mark the cells of a (layers, cells) array with a class that training never saw."""
        unseen = np.zeros(layers.shape[1], dtype=bool)
        for name, classes in self.classes.items():
            unseen |= ~np.isin(layers[self.layers.index(name)], classes)
        return unseen
