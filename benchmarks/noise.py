"""Held-out AUC on pure noise, which should be 0.5: `python -m benchmarks.noise`."""

import argparse

import numpy as np

from fieldfare.errors import CannotModelError
from fieldfare.suitability.settings import Settings
from fieldfare.suitability.training import train_ensemble
from fieldfare.suitability.training_rows import TrainingRows


def noise_rows(presences: int, seed: int, *, layers: int = 6, cells: int = 500) -> TrainingRows:
    """Draw presences at random among a target group. Layers come in correlated twos."""
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(cells, layers))
    values[:, 1::2] = values[:, ::2] + 0.6 * values[:, 1::2]
    rows = np.concatenate([np.arange(presences), np.arange(cells)])
    x, y = rng.random((2, cells))
    return TrainingRows(
        names=tuple(f"layer{j}" for j in range(layers)),
        categorical=np.zeros(layers, dtype=bool),
        values=values[rows].astype(np.float32),
        presence=np.arange(rows.size) < presences,
        cells=rows,
        x=x[rows],
        y=y[rows],
    )


def noise_aucs(presences: int, species: int, settings: Settings, layers: int = 10) -> np.ndarray:
    """Return the random and the spatial AUC of each species that gets a model."""
    found = []
    for seed in range(species):
        try:
            training = train_ensemble(noise_rows(presences, seed, layers=layers), settings)
        except CannotModelError:
            continue
        found.append([training.summary["ensemble"][key] for key in ("cv_auc", "spatial_auc")])
    return np.array(found, dtype=float)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--species", type=int, default=100, help="for each number of records")
    parser.add_argument("--records", type=int, nargs="+", default=[5, 10, 30, 100])
    options = parser.parse_args()
    for records in options.records:
        aucs = noise_aucs(records, options.species, Settings())
        means, errors = np.nanmean(aucs, axis=0), np.nanstd(aucs, axis=0) / np.sqrt(len(aucs))
        print(
            f"{records} records, {len(aucs)} of {options.species} modelled: "
            f"random folds {means[0]:.3f} ± {errors[0]:.3f}, "
            f"spatial folds {means[1]:.3f} ± {errors[1]:.3f}"
        )


if __name__ == "__main__":
    main()
