from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

REFERENCE = Path(__file__).parents[2] / "reference"


@pytest.fixture(scope="session")
def reference():
    training = pd.read_csv(REFERENCE / "training.csv")
    return SimpleNamespace(
        rows=training.drop(columns="presence").to_numpy(),
        presence=training.presence.to_numpy(),
        predictions=pd.read_csv(REFERENCE / "predictions.csv"),
        scores=pd.read_csv(REFERENCE / "scores.csv", index_col="name").value,
    )


@pytest.fixture(scope="session")
def draw_niche():
    """Column 0 is best at 1, column 1 is noise, and column 2's best classes are 20 and 40."""

    def draw(seed, presences=300, background=1500):
        rng = np.random.default_rng(seed)
        land = rng.normal(size=(20_000, 3))
        land[:, 2] = rng.choice([10, 20, 30, 40, 50], len(land))
        quality = np.exp(-2 * (land[:, 0] - 1) ** 2 + 2 * np.isin(land[:, 2], [20, 40]))
        found = rng.choice(len(land), presences, p=quality / quality.sum(), replace=False)
        rows = np.vstack([land[found], land[:background]])
        return rows, (np.arange(len(rows)) < presences).astype(int)

    return draw
