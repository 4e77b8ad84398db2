"""Adam, the optimiser of the neural networks (Kingma and Ba 2015)."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]

_MOMENTUM, _SCALE_MEMORY = 0.9, 0.99


class Adam:
    """Changes the weights in place, at a rate that falls to zero over the steps."""

    def __init__(self, weights: Sequence[Array], *, steps: int, rate: float) -> None:
        self._arrays = [(array, np.zeros_like(array), np.zeros_like(array)) for array in weights]
        self._steps, self._rate, self._taken = steps, rate, 0

    def step(self, gradients: Sequence[Array]) -> None:
        self._taken = taken = self._taken + 1
        warm_up = math.sqrt(1 - _SCALE_MEMORY**taken) / (1 - _MOMENTUM**taken)
        rate = self._rate * (1 - taken / self._steps) * warm_up
        for (array, mean, square), gradient in zip(self._arrays, gradients, strict=True):
            mean += (1 - _MOMENTUM) * (gradient - mean)
            square += (1 - _SCALE_MEMORY) * (gradient * gradient - square)
            array -= rate * mean / (np.sqrt(square) + 1e-6)
            # Unused weights decay towards denormal numbers, which are very slow to multiply.
            array[np.abs(array) < 1e-12] = 0
