"""What the learners share: input checks, a fixed row order and prediction."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from fieldfare.errors import InputError
from fieldfare.learners.blas import single_threaded_blas
from fieldfare.learners.model import Model


@dataclass(frozen=True)
class Sample:
    """Training rows in an order that depends only on their content."""

    layers: NDArray[np.float32]  # (layers, rows)
    presence: NDArray[np.bool_]
    categorical: NDArray[np.bool_]
    fingerprints: NDArray[np.uint64]  # equal for rows with equal values
    input_rows: NDArray[np.intp]  # where each row stood in the input

    @classmethod
    def of(cls, rows: NDArray, presence: NDArray[np.bool_], categorical: Sequence[int]) -> Sample:
        layers = np.ascontiguousarray(rows.T, dtype=np.float32)
        if any(not 0 <= column < len(layers) for column in categorical):
            raise InputError(f"Categorical columns must be numbered from 0 to {len(layers) - 1}.")
        fingerprints = _fingerprints(layers)
        order = np.lexsort((fingerprints, ~presence))
        return cls(
            layers=layers.take(order, axis=1),
            presence=presence[order],
            categorical=np.isin(np.arange(len(layers)), categorical),
            fingerprints=fingerprints[order],
            input_rows=order,
        )

    @property
    def continuous_layers(self) -> NDArray[np.intp]:
        """The layers that are measurements and that vary."""
        return np.flatnonzero(~self.categorical & (np.ptp(self.layers, axis=1) > 0))

    @property
    def categorical_layers(self) -> NDArray[np.intp]:
        """The layers that are classes and that vary."""
        return np.flatnonzero(self.categorical & (np.ptp(self.layers, axis=1) > 0))

    def classes(self, layer: int) -> NDArray[np.float32]:
        """Return a layer's classes, commonest first."""
        classes, counts = np.unique(self.layers[layer], return_counts=True)
        return classes[np.argsort(-counts, kind="stable")]

    def weights(self, *, balanced: bool = True) -> NDArray[np.float64]:
        """Return 1 for a presence. If balanced, the background weighs as much as the presences."""
        background = self.presence.sum() / (~self.presence).sum() if balanced else 1.0
        return np.where(self.presence, 1.0, background)


def _fingerprints(layers: NDArray[np.float32]) -> NDArray[np.uint64]:
    """Hash each row, because sorting by one number is far quicker than by every layer."""
    hashes = np.zeros(layers.shape[1], dtype=np.uint64)
    for bits in layers.view(np.uint32):
        hashes = (hashes ^ bits) * np.uint64(0x9E3779B97F4A7C15)
        hashes ^= hashes >> np.uint64(29)
    return hashes


class Learner(ClassifierMixin, BaseEstimator, ABC):
    """`y` is 1 for a presence and 0 for background. `categorical` lists the columns of classes.

    After `fit`, `model_` holds all that prediction needs, as plain arrays.
    """

    categorical: Sequence[int]

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        rows, labels = validate_data(self, X, y, dtype=np.float32)
        self.classes_ = np.unique(labels)
        if self.classes_.tolist() != [0, 1]:
            raise InputError("Labels must be 1 for a presence and 0 for background, with both.")
        with single_threaded_blas():
            self.model_ = self._fit(Sample.of(rows, labels == 1, self.categorical))
        return self

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float32]:
        check_is_fitted(self)
        rows = validate_data(self, X, dtype=np.float32, reset=False)
        suitability = self.model_.predict(np.ascontiguousarray(rows.T))
        return np.column_stack([1 - suitability, suitability])

    def predict(self, X: ArrayLike) -> NDArray:
        suitable = self.predict_proba(X)[:, 1] >= 0.5
        return self.classes_[suitable.astype(int)]

    @abstractmethod
    def _fit(self, sample: Sample) -> Model:
        """Return the fitted model."""
