"""The table that an ensemble learns from."""

from dataclasses import dataclass, fields, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class TrainingRows:
    """One row for each presence and each background point. A cell may be both."""

    names: tuple[str, ...]
    categorical: NDArray[np.bool_]  # for each layer
    values: NDArray[np.float32]  # (rows, layers)
    presence: NDArray[np.bool_]
    cells: NDArray[np.int64]
    x: NDArray[np.float64]
    y: NDArray[np.float64]

    @property
    def categorical_columns(self) -> list[int]:
        return np.flatnonzero(self.categorical).tolist()

    def with_layers(self, names: tuple[str, ...]) -> "TrainingRows":
        columns = [self.names.index(name) for name in names]
        return replace(
            self, names=names, categorical=self.categorical[columns], values=self.values[:, columns]
        )

    def save(self, path: Path) -> None:
        np.savez_compressed(path, **{f.name: getattr(self, f.name) for f in fields(self)})

    @classmethod
    def load(cls, path: Path) -> "TrainingRows":
        with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            stored = dict(arrays)
        return cls(names=tuple(stored.pop("names").tolist()), **stored)
