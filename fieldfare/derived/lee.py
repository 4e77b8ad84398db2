"""Lee's L: whether two maps are high and low in the same neighbourhoods, and two tests of it."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fieldfare.errors import InputError
from fieldfare.progress import Progress, silent
from fieldfare.suitability.workers import results_in_order

DRAWS = 999
TAIL = 0.025
FEWEST_CELLS = 9
NO_LINK, BOTH_HIGH, BOTH_LOW, ONLY_FIRST_HIGH, ONLY_SECOND_HIGH = range(5)
_POOLED_CELLS = 1000
_SHUFFLES_IN_A_TASK = 37  # a factor of DRAWS
_LEAST_OVERLAP = 0.25
# Richness maps are full of equal values, which rounding must not put in order.
_TIE = 1e-4


@dataclass(frozen=True)
class Significance:
    p_value: float  # of the global L, two-sided
    links: NDArray[np.uint8]  # for each compared cell, NO_LINK or the kind that stands out


class Lee:
    """Queen neighbours with standardised rows. NaN is no value.

    A cell is `compared` if it and some neighbour have both values. `local` has one L for each.
    """

    def __init__(self, first: ArrayLike, second: ArrayLike) -> None:
        x, y = np.asarray(first, float), np.asarray(second, float)
        if x.ndim != 2 or x.shape != y.shape:
            raise InputError("The two maps must have the same rows and columns.")
        both = np.isfinite(x) & np.isfinite(y)
        neighbours = _neighbour_sums(both.astype(np.uint8))
        self.compared = both & (neighbours > 0)
        if self.compared.sum() < FEWEST_CELLS:
            raise InputError(f"The maps share fewer than {FEWEST_CELLS} neighbouring cells.")
        self._weights = 1 / neighbours[self.compared]
        # As one complex number, a cell's two values are shuffled and summed in one pass.
        self._pairs = _standardised(x[self.compared], "first") + 1j * _standardised(
            y[self.compared], "second"
        )
        self._lags = self._lagged(self._pairs, self._weights)
        self.local = self._lags.real * self._lags.imag
        self.overall = float(self.local.mean())
        self.pearson = float(np.mean(self._pairs.real * self._pairs.imag))

    def shift_test(self, seed: int = 0) -> Significance:
        """Test against the same maps moved at random, which keeps each one's autocorrelation."""
        rng = np.random.default_rng(seed)
        # Once both maps have moved, any cell holds the lags of two unrelated places. So all
        # cells share one null, and their draws are pooled.
        size = DRAWS * _POOLED_CELLS
        null = np.sort(rng.choice(self._lags.real, size) * rng.choice(self._lags.imag, size))
        as_high = size - np.searchsorted(null, self.local - _TIE)
        as_low = np.searchsorted(null, self.local + _TIE)
        links = self._links(as_high, as_low, size)
        return Significance(_p_value(self.overall, self._shifted(rng)), links)

    def permutation_test(self, seed: int = 0, progress: Progress = silent) -> Significance:
        """Test against pairs shuffled among cells, as spdep's lee.mc. Smooth maps pass by luck."""
        tasks = np.random.default_rng(seed).spawn(DRAWS // _SHUFFLES_IN_A_TASK)
        counts, null = np.zeros((2, self.local.size), np.int32), list[float]()
        work = partial(
            self._shuffled,
            weights=self._weights.astype(np.float32),
            bounds=np.array([self.local - _TIE, self.local + _TIE], np.float32),
        )
        with results_in_order(work, tasks, None) as results:
            for as_extreme, overall in results:
                counts += as_extreme
                null += overall
                progress(len(null) / DRAWS, "Shuffling the maps")
        links = self._links(counts[0], counts[1], DRAWS)
        return Significance(_p_value(self.overall, np.array(null)), links)

    def _on_grid(self, values: NDArray) -> NDArray:
        grid = np.zeros(self.compared.shape, values.dtype)
        grid[self.compared] = values
        return grid

    def _lagged(self, pairs: NDArray, weights: NDArray) -> NDArray:
        return _neighbour_sums(self._on_grid(pairs))[self.compared] * weights

    def _shifted(self, rng: np.random.Generator) -> NDArray[np.float64]:
        """Return the global L after random wrap-around shifts of the second map."""
        lags, cells = self._on_grid(self._lags), self.local.size
        sums = _for_every_shift(lags.real, lags.imag)
        overlaps = _for_every_shift(self.compared, self.compared)
        drawn = rng.choice(np.flatnonzero(overlaps >= _LEAST_OVERLAP * cells), DRAWS)
        # A mean over fewer cells varies more, so it is scaled to the spread of one over all.
        return sums[drawn] / np.sqrt(overlaps[drawn] * cells)

    def _shuffled(
        self, rng: np.random.Generator, weights: NDArray, bounds: NDArray
    ) -> tuple[NDArray[np.uint8], list[float]]:
        pairs = self._pairs.astype(np.complex64)
        as_extreme, overall = np.zeros((2, pairs.size), np.uint8), []
        for _ in range(_SHUFFLES_IN_A_TASK):
            rng.shuffle(pairs)
            lags = self._lagged(pairs, weights)
            local = lags.real * lags.imag
            as_extreme[0] += local >= bounds[0]
            as_extreme[1] += local <= bounds[1]
            overall.append(float(local.mean()))
        return as_extreme, overall

    def _links(self, as_high: NDArray, as_low: NDArray, draws: int) -> NDArray[np.uint8]:
        agree = ((1 + as_high) / (1 + draws) <= TAIL) & (self.local > 0)
        differ = ((1 + as_low) / (1 + draws) <= TAIL) & (self.local < 0)
        high = self._lags.real > 0
        kinds = [BOTH_HIGH, BOTH_LOW, ONLY_FIRST_HIGH, ONLY_SECOND_HIGH]
        cases = [agree & high, agree, differ & high, differ]
        return np.select(cases, kinds, NO_LINK).astype(np.uint8)


def _standardised(values: NDArray[np.float64], which: str) -> NDArray[np.float64]:
    if values.min() == values.max():
        raise InputError(f"The {which} map has one value everywhere, so Lee's L is undefined.")
    return (values - values.mean()) / values.std()


def _neighbour_sums(values: NDArray) -> NDArray:
    beside = np.zeros_like(values)
    beside[:, 1:] = values[:, :-1]
    beside[:, :-1] += values[:, 1:]
    in_row = beside + values
    beside[1:] += in_row[:-1]
    beside[:-1] += in_row[1:]
    return beside


def _for_every_shift(first: NDArray, second: NDArray) -> NDArray[np.float64]:
    """Return the sum of products under each wrap-around shift of the second grid."""
    return np.fft.irfft2(np.fft.rfft2(first) * np.fft.rfft2(second).conj(), first.shape).ravel()


def _p_value(observed: float, null: NDArray[np.float64]) -> float:
    tail = min(np.sum(null >= observed - 1e-9), np.sum(null <= observed + 1e-9))
    return min(1.0, 2 * (1 + int(tail)) / (1 + null.size))
