"""The paper's test of a rate, and the verdict that allows for clusters and repeated looks."""

import math
from bisect import bisect_left
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.special import betainc, betaln, xlog1py, xlogy

EDGE = 1e-12
MOST_SITES_TO_WAIT_FOR = 10_000


def chi_square_test(*, hits: int, reports: int, target: float) -> tuple[float, float]:
    """Return Pearson's statistic against `target`, uncorrected, and its two-sided p-value."""
    statistic = (hits - reports * target) ** 2 / (reports * target * (1 - target))
    return statistic, math.erfc(math.sqrt(statistic / 2))


@dataclass(frozen=True)
class SiteEvidence:
    """The sites' mean rate, and how many independent yes-or-no trials it is worth."""

    rate: float
    effective_size: float

    @classmethod
    def of(cls, *, hits: NDArray[np.int64], reports: NDArray[np.int64]) -> SiteEvidence:
        """Give each site one vote, from its hits and reports."""
        rates = hits / reports
        sites, mean = len(rates), float(rates.mean())
        by_spread = sites * (sites * mean * (1 - mean) + 1) / (((rates - mean) ** 2).sum() + 1)
        return cls(mean, float(min(by_spread, sites**2 / (1 / reports).sum())))

    def log_evidence_above(self, rate: float) -> float:
        """Return the log of the mixture likelihood ratio for a true rate above `rate`."""
        hits = self.effective_size * self.rate
        misses = self.effective_size - hits
        tail = betainc(misses + 1, hits + 1, 1 - rate)
        if tail == 0:
            return -math.inf
        likelihood = xlogy(hits, rate) + xlog1py(misses, -rate)
        return float(betaln(hits + 1, misses + 1) - likelihood + math.log(tail / (1 - rate)))

    def interval(self, alpha: float) -> tuple[float, float]:
        """Return the rates that are not ruled out. Each end errs at most `alpha` over all looks."""
        return self._lower_end(alpha), 1 - self.mirrored()._lower_end(alpha)

    def mirrored(self) -> SiteEvidence:
        """Return the same evidence, about the share that is missed."""
        return SiteEvidence(1 - self.rate, self.effective_size)

    def p_value(self, rate: float) -> float:
        """Return a p-value, valid at any look, for a true rate above `rate`."""
        return math.exp(-max(0, self.log_evidence_above(rate)))

    def sites_to_exceed(self, rate: float, alpha: float) -> int | None:
        """Return how many more independent sites would rule `rate` out, if they fare the same."""

        def is_enough(more: int) -> bool:
            return SiteEvidence(self.rate, self.effective_size + more).p_value(rate) <= alpha

        if self.rate <= rate or not is_enough(MOST_SITES_TO_WAIT_FOR):
            return None
        return bisect_left(range(MOST_SITES_TO_WAIT_FOR), True, key=is_enough)

    def _lower_end(self, alpha: float) -> float:
        def excess(rate: float) -> float:
            return self.log_evidence_above(rate) + math.log(alpha)

        if self.rate <= EDGE or excess(EDGE) <= 0:
            return 0.0
        return float(brentq(excess, EDGE, min(self.rate, 1 - EDGE)))
