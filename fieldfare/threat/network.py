"""Dense networks in IUCNN's three shapes, tuned and stopped on three inner folds."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from fieldfare.learners.adam import Adam, Array
from fieldfare.threat.calibration import log_loss, stratified_folds
from fieldfare.threat.preparation import Features

# Hidden layers, and their dropout.
SHAPES = (((30,), 0.1), ((40, 20), 0.3), ((50, 30, 10), 0.3))
INNER_FOLDS = 3
_BATCH = 96
_FEWEST_STEPS, _EPOCHS, _CHECKS = 120, 6, 6
_LEARNING_RATE, _DECAY = 0.01, 0.015


@dataclass(frozen=True)
class Networks:
    """One network for each inner fold. They train side by side, and their scores are averaged."""

    widths: NDArray[np.int64]
    weights: Array  # (networks, every weight and bias)

    def scores(self, features: Features) -> NDArray[np.float64]:
        return self.each_score(features.normal).mean(axis=0)

    def each_score(self, values: Array) -> NDArray[np.float64]:
        *hidden, (weights, bias) = _layers(self.weights, self.widths)
        for inner, inner_bias in hidden:
            values = np.maximum(values @ inner + inner_bias, 0)
        return expit((values @ weights + bias)[..., 0].astype(float))


def fit_networks(
    features: Features, threatened: NDArray[np.bool_], rng: np.random.Generator
) -> tuple[Networks, NDArray[np.float64]]:
    """Return the shape and step with the least held-out log-loss, and its held-out scores."""
    values, fold = features.normal, stratified_folds(threatened, INNER_FOLDS, rng)
    steps = max(_FEWEST_STEPS, _EPOCHS * len(values) // _BATCH)
    drawn = np.stack(
        [rng.choice(np.flatnonzero(fold != k), (steps, _BATCH)) for k in range(INNER_FOLDS)], 1
    )
    candidates = []
    for hidden, dropout in SHAPES:
        widths = np.array([values.shape[1], *hidden, 1])
        for weights in _descend(values, threatened.astype(np.float32), drawn, widths, dropout, rng):
            networks = Networks(widths, weights)
            candidates.append((networks, networks.each_score(values)[fold, np.arange(len(fold))]))
    return min(candidates, key=lambda candidate: log_loss(threatened, candidate[1]))


def _layers(flat: Array, widths: NDArray[np.int64]) -> list[tuple[Array, Array]]:
    """Return views of each layer's weights and biases."""
    layers, start = [], 0
    for inputs, outputs in pairwise(widths):
        end = start + (inputs + 1) * outputs
        both = flat[:, start:end].reshape(len(flat), inputs + 1, outputs)
        layers.append((both[:, :-1], both[:, -1:]))
        start = end
    return layers


def _descend(
    values: Array,
    labels: Array,
    drawn: NDArray[np.intp],
    widths: NDArray[np.int64],
    dropout: float,
    rng: np.random.Generator,
) -> list[Array]:
    """Run Adam on the cross-entropy of the `drawn` rows, and return the weights along the way."""
    size = int((widths[:-1] + 1) @ widths[1:])
    flat, gradient = np.zeros((2, INNER_FOLDS, size), np.float32)
    layers, gradients = _layers(flat, widths), _layers(gradient, widths)
    for weights, _ in layers:
        weights[:] = rng.normal(0, weights.shape[1] ** -0.5, weights.shape)
    # Drawing fresh masks would cost more than all the rest, so each step takes a slice of these.
    masks = [
        ((rng.random((8 * _BATCH, width)) >= dropout) / (1 - dropout)).astype(np.float32)
        for width in widths[1:-1]
    ]
    kept, adam = [], Adam([flat], steps=len(drawn), rate=_LEARNING_RATE)
    for step, (rows, at) in enumerate(
        zip(drawn, rng.integers(7 * _BATCH, size=len(drawn)), strict=True), 1
    ):
        inputs, gates = [values[rows]], []
        for (weights, bias), mask in zip(layers, masks, strict=False):
            sums = inputs[-1] @ weights + bias
            gates.append((sums > 0) * mask[at : at + _BATCH])
            inputs.append(sums * gates[-1])
        errors = expit(inputs[-1] @ layers[-1][0] + layers[-1][1]) - labels[rows][..., None]
        errors /= _BATCH
        for depth in reversed(range(len(layers))):
            gradients[depth][0][:] = inputs[depth].mT @ errors
            gradients[depth][1][:] = errors.sum(axis=1, keepdims=True)
            if depth:
                errors = errors @ layers[depth][0].mT * gates[depth - 1]
        adam.step([gradient + _DECAY * flat])
        if step % (len(drawn) // _CHECKS) == 0:
            kept.append(flat.copy())
    return kept
