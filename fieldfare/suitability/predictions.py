"""What each member and the ensemble predicted for the training rows."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

ENSEMBLE = "ensemble"
KINDS = ("training", "random", "spatial")
Scores = dict[str, NDArray[np.float32]]


@dataclass(frozen=True)
class Predictions:
    """Scores by member's name, and under ENSEMBLE, in the order of the training rows.

    Members that were fitted and then dropped are here too. One that could not be fitted on the
    spatial folds is missing from `spatial`. The forest's `training` scores are out-of-bag.
    """

    training: Scores
    random: Scores
    spatial: Scores

    def save(self, path: Path) -> None:
        arrays = {f"{k}.{name}": s for k in KINDS for name, s in getattr(self, k).items()}
        np.savez_compressed(path, **arrays)

    @classmethod
    def load(cls, path: Path) -> Predictions:
        scores: dict[str, Scores] = {kind: {} for kind in KINDS}
        with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            for key in arrays.files:
                kind, name = key.split(".")
                scores[kind][name] = arrays[key]
        return cls(**scores)
