"""Lee's L on Utah's number of cells, and how often its tests flag unrelated maps."""

import time

import numpy as np
from scipy.ndimage import gaussian_filter

from fieldfare.derived.lee import NO_LINK, Lee

PAIRS = 100


def unrelated(seed: int, side: int, sigma: float) -> Lee:
    noise = np.random.default_rng(seed).normal(size=(2, side, side))
    disc = np.hypot(*np.meshgrid(*[np.linspace(-1, 1, side)] * 2)) < 1
    return Lee(*np.where(disc, gaussian_filter(noise, (0, sigma, sigma)), np.nan))


def main() -> None:
    lee = unrelated(0, 530, 10)
    for test in (lee.shift_test, lee.permutation_test):
        started, used = time.perf_counter(), time.process_time()
        test()
        elapsed, processor = time.perf_counter() - started, time.process_time() - used
        print(f"{test.__name__}, {lee.local.size:,} cells: {elapsed:.1f} s, {processor:.1f} s CPU")
    for name in ("shift_test", "permutation_test"):
        tests = [getattr(unrelated(seed, 60, 3), name)() for seed in range(PAIRS)]
        cells = np.mean([test.links != NO_LINK for test in tests])
        pairs = sum(test.p_value <= 0.05 for test in tests)
        print(f"{name} flags {cells:.1%} of cells, and {pairs} of {PAIRS} pairs")


if __name__ == "__main__":
    main()
