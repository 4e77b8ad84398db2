import numpy as np
import pytest

from fieldfare.suitability.thresholds import choose_cut

PRESENCES = [2, 8.5, 9.5, 9.6, 11, 12, 13, 14, 15, 16]
BACKGROUND = [0, 1, 2, 3, 4, 5, 6, 7, 9, 10]


@pytest.mark.parametrize(
    ("method", "threshold", "sensitivity", "specificity"),
    [
        ("max_tss", 8.5, 0.9, 0.8),
        ("equal", 9, 0.8, 0.8),
        ("tenth_percentile", 8.5, 0.9, 0.8),
        ("sensitivity:0.5", 12, 0.5, 1),
        ("sensitivity:1", 2, 1, 0.2),
    ],
)
def test_each_choice(method, threshold, sensitivity, specificity):
    cut = choose_cut(np.arange(20) < 10, np.array(PRESENCES + BACKGROUND, np.float32), method)
    assert tuple(vars(cut).values()) == pytest.approx((threshold, sensitivity, specificity))
