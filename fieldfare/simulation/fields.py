"""Random surfaces, and travel across a grid."""

import numpy as np
from numpy.typing import NDArray
from scipy import fft
from scipy.sparse import csr_array

Field = NDArray[np.float64]
Mask = NDArray[np.bool_]


def noise(rng: np.random.Generator, shape: tuple[int, ...], *, smoothness: float) -> Field:
    """Return a fractal surface with mean 0 and spread 1. Smoothness 1 is rough, 2 is rolling."""
    frequency = np.hypot(fft.fftfreq(shape[0])[:, None], fft.rfftfreq(shape[1]))
    # Waves as long as the map would tilt it whole, and make one seed unlike the next.
    amplitude = np.maximum(frequency, 3 / max(shape)) ** -smoothness
    return standardised(fft.irfft2(fft.rfft2(rng.normal(size=shape)) * amplitude, shape))


def standardised(field: Field, within: Mask | bool = True) -> Field:
    return (field - field.mean(where=within)) / field.std(where=within)


def neighbours(shape: tuple[int, ...]) -> tuple[NDArray[np.int64], Field]:
    """Return each cell's eight neighbours, and the distance to each. An edge repeats itself."""
    height, width = shape
    cells = np.pad(np.arange(height * width).reshape(shape), 1, mode="edge")
    steps = [(row, column) for row in (-1, 0, 1) for column in (-1, 0, 1) if row or column]
    around = [cells[1 + r : 1 + r + height, 1 + c : 1 + c + width].ravel() for r, c in steps]
    return np.column_stack(around), np.hypot(*np.transpose(steps))


def travel_graph(cost: Field) -> csr_array:
    """Link each cell to its neighbours, at the cost of entering them."""
    around, lengths = neighbours(cost.shape)
    weights = cost.ravel()[around] * lengths
    starts = np.arange(0, around.size + 1, len(lengths))
    return csr_array((weights.ravel(), around.ravel(), starts), shape=(cost.size, cost.size))
