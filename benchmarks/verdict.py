"""How often each test passes a map of a known true rate: `python -m benchmarks.verdict`."""

import argparse
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fieldfare.field_test.criteria import Criteria, Verdict
from fieldfare.field_test.statistics import SiteEvidence
from fieldfare.field_test.verdict import judged

LOOKS = 24


@dataclass(frozen=True)
class Design:
    reports: int
    sites: int  # with as many as there are reports, each has one
    within_site: float  # the correlation of two reports at one site
    regions: int = 0  # if any, the sites of each are correlated by 0.1


DESIGNS = (
    Design(100, 100, 0),
    Design(300, 30, 0.3),
    Design(600, 100, 0.3),
    Design(600, 100, 0.3, regions=10),
)


def _scatter(rates: NDArray, correlation: float, rng: np.random.Generator) -> NDArray:
    if not correlation:
        return rates
    size, rates = 1 / correlation - 1, rates.clip(1e-9, 1 - 1e-9)
    return rng.beta(rates * size, (1 - rates) * size)


def _reports(rate: float, design: Design, rng: np.random.Generator) -> tuple[NDArray, NDArray]:
    """Return each report's site, and whether it is a hit."""
    rates = np.full(design.sites, rate)
    if design.regions:
        rates = np.resize(_scatter(rates[: design.regions], 0.1, rng), design.sites)
    sites = np.arange(design.sites)
    if design.reports > design.sites:
        popularity = rng.lognormal(size=design.sites)
        sites = rng.choice(sites, design.reports, p=popularity / popularity.sum())
    return sites, rng.random(design.reports) < _scatter(rates, design.within_site, rng)[sites]


def _look(sites: NDArray, caught: NDArray) -> tuple[bool, bool]:
    reports, hits = np.bincount(sites), np.bincount(sites[caught], minlength=sites.max() + 1)
    evidence = SiteEvidence.of(hits=hits[reports > 0], reports=reports[reports > 0])
    counts = {
        "reports": sites.size,
        "hits": int(caught.sum()),
        "sites": np.count_nonzero(reports),
        "site_rate": evidence.rate,
        "effective_sites": evidence.effective_size,
        "suitable_share": 0.3,
    }
    figures = judged(counts, Criteria())
    return figures["verdict"] == Verdict.SUPPORTED, bool(figures["above_target"])


def pass_rates(rate: float, design: Design, *, runs: int, seed: int = 0) -> tuple[float, float]:
    """Return the shares of runs in which the verdict, and the chi-square test, ever pass."""
    rng, passed = np.random.default_rng(seed), []
    ends = np.linspace(0, design.reports, LOOKS + 1, dtype=int)[1:]
    for _ in range(runs):
        sites, caught = _reports(rate, design, rng)
        passed.append(np.any([_look(sites[:end], caught[:end]) for end in ends], axis=0))
    supported, chi_square = np.mean(passed, axis=0)
    return float(supported), float(chi_square)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    runs = parser.parse_args().runs
    for design in DESIGNS:
        for rate in (0.8, 0.95):
            supported, chi_square = pass_rates(rate, design, runs=runs)
            print(
                f"{design}, true {rate:.0%}: supported {supported:.1%}, chi-square {chi_square:.1%}"
            )


if __name__ == "__main__":
    main()
