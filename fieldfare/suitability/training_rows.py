"""The table that an ensemble learns from."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fieldfare.errors import InputError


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

    @property
    def has_both_classes(self) -> bool:
        return bool(self.presence.any() and not self.presence.all())

    def take(self, rows: NDArray) -> TrainingRows:
        by_row = ("values", "presence", "cells", "x", "y")
        return replace(self, **{name: getattr(self, name)[rows] for name in by_row})

    def require_layers(self, names: Iterable[str], verb: str) -> None:
        if unknown := [name for name in names if name not in self.names]:
            raise InputError(
                f"Cannot {verb} {', '.join(unknown)}. The layers are {', '.join(self.names)}."
            )

    def with_layers(self, names: tuple[str, ...]) -> TrainingRows:
        self.require_layers(names, "use")
        columns = [self.names.index(name) for name in names]
        return replace(
            self, names=names, categorical=self.categorical[columns], values=self.values[:, columns]
        )

    def save(self, path: Path) -> None:
        np.savez_compressed(path, **{f.name: getattr(self, f.name) for f in fields(self)})

    @classmethod
    def load(cls, path: Path) -> TrainingRows:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            stored = dict(arrays)
        return cls(names=tuple(stored.pop("names").tolist()), **stored)
