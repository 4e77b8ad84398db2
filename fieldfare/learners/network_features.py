"""What the shared network sees of each layer."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import ndtri

from fieldfare.learners.binning import BINS

_TAIL = 0.005
# Bumps along a layer make an optimum or an edge as cheap to learn as a slope.
_BUMP_CENTRES = np.linspace(-2, 2, 7)
_BUMP_WIDTH = _BUMP_CENTRES[1] - _BUMP_CENTRES[0]
_BUMP_HEIGHT = 0.8


def layer_features(
    bins: NDArray[np.uint8], categorical: NDArray[np.bool_], found: csr_array
) -> list[NDArray[np.float32]]:
    """Return each layer's (BINS, features), centred on the sites.

    A feature is scaled by how far it sets the group's taxa apart. That lowers the price of its
    weights, so a rare taxon leans on the layers that matter to the others.
    """
    shares = [np.bincount(row, minlength=BINS) / row.size for row in bins]
    plain = [
        np.eye(BINS)[:, share > 0] if is_class else _normal_scores(share)
        for share, is_class in zip(shares, categorical, strict=True)
    ]
    at_sites = np.hstack([code[row] for code, row in zip(plain, bins, strict=True)])
    scales = np.split(_relevance(at_sites, found), np.cumsum([c.shape[1] for c in plain])[:-1])
    codes = [
        scale * (code if is_class else np.hstack([code, _bumps(code)]))
        for code, scale, is_class in zip(plain, scales, categorical, strict=True)
    ]
    return [(c - share @ c).astype(np.float32) for c, share in zip(codes, shares, strict=True)]


def _normal_scores(shares: NDArray) -> NDArray:
    return ndtri(np.clip(np.cumsum(shares) - shares / 2, _TAIL, 1 - _TAIL))[:, None]


def _bumps(scores: NDArray) -> NDArray:
    return _BUMP_HEIGHT * np.exp(-0.5 * ((scores - _BUMP_CENTRES) / _BUMP_WIDTH) ** 2)


def _relevance(features: NDArray, found: csr_array) -> NDArray:
    """Return each column's scale: the root mean square of the taxa's shifts from the sites' mean.

    The scaled columns have the same total variance as before.
    """
    variances, records = features.var(axis=0), found.sum(axis=0)
    shifts = found.T @ (features - features.mean(axis=0)) / np.maximum(records, 1)[:, None]
    squares = np.sqrt(records) @ shifts**2 / np.maximum(variances, 1e-12)
    return np.sqrt(squares * variances.sum() / max(squares @ variances, 1e-12))
