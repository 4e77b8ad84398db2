"""One small network for all the taxa of a group. A rare taxon borrows the others' gradients."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from fieldfare.learners.adam import Adam
from fieldfare.learners.binning import find_edges, to_bins
from fieldfare.learners.blas import single_threaded_blas
from fieldfare.learners.network_features import layer_features
from fieldfare.learners.network_model import NetworkModel

Array = NDArray[np.float32]

_UNITS = 64
_BATCH_SITES = 128
_STEPS = 300
# With more sites than this, both the batches and their number double.
_MANY_SITES = 3000
_LEARNING_RATE = 0.015
# Over the square root of the number of records, this is the price of a squared weight.
_DECAY = 0.45
# Past this many sites the price falls faster, as that of a fixed prior would.
_PRIOR_SITES = 4000


@dataclass(frozen=True)
class Network:
    edges: Array
    categorical: NDArray[np.bool_]
    inputs: Array
    biases: Array
    coefficients: Array  # (units, taxa)
    intercepts: Array

    def model(self, taxon: int) -> NetworkModel:
        own = np.ascontiguousarray(self.coefficients[:, taxon]), float(self.intercepts[taxon])
        return NetworkModel(self.edges, self.categorical, self.inputs, self.biases, *own)


def fit_network(
    values: Array,
    found: csr_array,
    background: NDArray[np.bool_],
    *,
    categorical: NDArray[np.bool_],
    seed: int,
) -> Network:
    """Fit on (sites, layers) values, given which (sites, taxa) were found and the background sites.

    Each taxon's presences weigh as much as the background, as in every other learner. A taxon
    counts by the square root of its records, and one without any is predicted at 0.5.
    """
    layers = np.ascontiguousarray(values.T, dtype=np.float32)
    edges = find_edges(layers, categorical, np.arange(len(values)) % 2 == 0)
    bins = to_bins(layers, edges, categorical)
    codes = layer_features(bins, categorical, found)
    features = np.hstack([code[row] for code, row in zip(codes, bins, strict=True)])
    with single_threaded_blas():
        hidden, *rest = _train(features, found, background, np.random.default_rng(seed))
        by_layer = np.split(hidden, np.cumsum([code.shape[1] for code in codes])[:-1])
        inputs = np.array([code @ weights for code, weights in zip(codes, by_layer, strict=True)])
    return Network(edges, categorical, inputs, *rest)


def _train(
    features: Array, found: csr_array, background: NDArray[np.bool_], rng: np.random.Generator
) -> list[Array]:
    (sites, taxa), records = found.shape, found.sum(axis=0)
    size = 2 if sites > _MANY_SITES else 1
    batch = size * _BATCH_SITES
    decay = _DECAY / math.sqrt(max(records.sum(), 1) * (1 + sites / _PRIOR_SITES))
    shares = (np.sqrt(records) / max(np.sqrt(records).sum(), 1) / batch).astype(np.float32)
    presence_weights = (sites / np.maximum(records, 1)).astype(np.float32)
    background_weights = (background * sites / max(background.sum(), 1)).astype(np.float32)
    spread = math.sqrt(features.var(axis=0).sum()) or 1.0
    start = rng.normal(0, 0.7 / spread, (features.shape[1], _UNITS))
    zeros = np.zeros(_UNITS), np.zeros((_UNITS, taxa)), np.zeros(taxa)
    hidden, biases, output, intercepts = weights = [w.astype(np.float32) for w in (start, *zeros)]
    # Rows of bits are nearly as small as the sparse matrix, and far quicker to draw from.
    bits, (site, taxon) = np.zeros((sites, -(-taxa // 8)), dtype=np.uint8), found.nonzero()
    np.bitwise_or.at(bits, (site, taxon // 8), (128 >> taxon % 8).astype(np.uint8))

    def gradients() -> list[Array]:
        drawn = rng.integers(sites, size=batch)
        inputs = features[drawn]
        units = np.maximum(inputs @ hidden + biases, 0)
        chance = 0.5 + 0.5 * np.tanh(0.5 * (units @ output + intercepts))
        missed = np.unpackbits(bits[drawn], axis=1, count=taxa) * presence_weights * (1 - chance)
        errors = (background_weights[drawn, None] * chance - missed) * shares
        unit_errors = (errors @ output.T) * (units > 0)
        return [
            inputs.T @ unit_errors + decay * hidden,
            unit_errors.sum(axis=0),
            units.T @ errors + decay * output,
            errors.sum(axis=0),
        ]

    steps = size * _STEPS
    adam = Adam(weights, steps=steps, rate=_LEARNING_RATE)
    for _ in range(steps):
        adam.step(gradients())
    return weights
