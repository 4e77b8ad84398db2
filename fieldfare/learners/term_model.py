"""A weighted sum of simple terms: the fitted form of GLM, MARS and Maxent."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fieldfare.learners.kernels import lean_kernel
from fieldfare.learners.links import inverse_link

# With x the value of `layer` and z that of `other_layer`, the kinds of term are:
LINEAR = 0  # x - knot
PRODUCT = 1  # (x - knot) * (z - other_knot), which is a square if the layers are the same
HINGE_UP = 2  # max(0, x - knot)
HINGE_DOWN = 3  # max(0, knot - x)
CLASS = 4  # 1 if x == knot, otherwise 0

# Every field has eight bytes: padding would put stray memory into the stored files.
TERM = np.dtype(
    [
        ("kind", "<i8"),
        ("layer", "<i8"),
        ("other_layer", "<i8"),
        ("knot", "<f8"),
        ("other_knot", "<f8"),
        ("low", "<f8"),  # the term is clipped to low..high
        ("high", "<f8"),
    ],
    align=True,
)
_CELLS_IN_CACHE = 1024


def make_terms(
    kind: int,
    layer: ArrayLike,
    knot: ArrayLike = 0.0,
    other_layer: ArrayLike = 0,
    other_knot: ArrayLike = 0.0,
) -> NDArray[np.void]:
    """Return unclipped terms of one kind. The arguments broadcast."""
    terms = np.zeros(np.broadcast(layer, knot, other_layer).size, dtype=TERM)
    terms["kind"], terms["layer"], terms["knot"] = kind, layer, knot
    terms["other_layer"], terms["other_knot"] = other_layer, other_knot
    terms["low"], terms["high"] = -np.inf, np.inf
    return terms


def join_terms(parts: list[NDArray[np.void]]) -> NDArray[np.void]:
    return np.concatenate([np.empty(0, dtype=TERM), *parts], dtype=TERM)


def term_values(terms: NDArray[np.void], layers: NDArray[np.float32]) -> NDArray[np.float64]:
    """Return the design matrix, as (terms, rows)."""
    values = np.zeros((terms.size, layers.shape[1]))
    _fill_design(terms, np.ascontiguousarray(layers), values)
    return values


@dataclass(frozen=True)
class TermModel:
    """Measurements are clamped to their training range, so no curve runs away beyond it."""

    form: ClassVar[str] = "terms"

    terms: NDArray[np.void]
    coefficients: NDArray[np.float64]
    intercept: float
    link: str
    layer_low: NDArray[np.float32]
    layer_high: NDArray[np.float32]

    @classmethod
    def clamped_to(
        cls,
        layers: NDArray[np.float32],
        terms: NDArray[np.void],
        coefficients: NDArray[np.float64],
        intercept: float,
        link: str = "logit",
    ) -> TermModel:
        low, high = layers.min(axis=1), layers.max(axis=1)
        # Clamping a class code would turn an unseen class into a known one.
        of_classes = terms["layer"][terms["kind"] == CLASS]
        low[of_classes], high[of_classes] = -np.inf, np.inf
        return cls(terms, np.ascontiguousarray(coefficients), float(intercept), link, low, high)

    def predict(self, layers: NDArray[np.float32]) -> NDArray[np.float32]:
        """Return the suitability of each column of a (layers, cells) array with no gaps."""
        sums = np.full(layers.shape[1], self.intercept)
        clamped = np.empty((len(layers), _CELLS_IN_CACHE), dtype=np.float32)
        _add_terms(
            self.terms, self.coefficients, self.layer_low, self.layer_high, layers, clamped, sums
        )
        return inverse_link(self.link, sums)


@lean_kernel
def _add_term(term: np.void, coefficient: float, layers: NDArray, sums: NDArray) -> None:
    x, z = layers[term["layer"]], layers[term["other_layer"]]
    kind, knot, other_knot = term["kind"], term["knot"], term["other_knot"]
    low, high = term["low"], term["high"]
    if kind == PRODUCT:
        for cell in range(sums.size):
            value = (x[cell] - knot) * (z[cell] - other_knot)
            sums[cell] += coefficient * _clip(value, low, high)
    elif kind == CLASS:
        for cell in range(sums.size):
            sums[cell] += coefficient * _clip(1.0 if x[cell] == knot else 0.0, low, high)
    else:
        # A hinge is a line that is clipped at 0.
        sign = -1.0 if kind == HINGE_DOWN else 1.0
        low = low if kind == LINEAR else max(low, 0.0)
        for cell in range(sums.size):
            sums[cell] += coefficient * _clip(sign * (x[cell] - knot), low, high)


@lean_kernel
def _clip(value: float, low: float, high: float) -> float:
    """Two instructions, where `min` and `max` would also look out for NaN."""
    value = value if value > low else low
    return value if value < high else high


@lean_kernel
def _fill_design(terms: NDArray, layers: NDArray, values: NDArray) -> None:
    for index in range(terms.size):
        _add_term(terms[index], 1.0, layers, values[index])


@lean_kernel
def _add_terms(
    terms: NDArray,
    coefficients: NDArray,
    low: NDArray,
    high: NDArray,
    layers: NDArray,
    clamped: NDArray,
    sums: NDArray,
) -> None:
    for start in range(0, sums.size, _CELLS_IN_CACHE):
        chunk = sums[start : start + _CELLS_IN_CACHE]
        for layer in range(len(layers)):
            source, target = layers[layer][start:], clamped[layer]
            least, most = low[layer], high[layer]
            for cell in range(chunk.size):
                target[cell] = _clip(source[cell], least, most)
        for index in range(terms.size):
            _add_term(terms[index], coefficients[index], clamped, chunk)
