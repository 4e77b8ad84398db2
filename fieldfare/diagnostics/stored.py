"""A trained model's folder, read as far as it is needed."""

import json
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

from fieldfare.errors import InputError
from fieldfare.suitability.ensemble import Ensemble
from fieldfare.suitability.predictions import ENSEMBLE, Predictions
from fieldfare.suitability.settings import Settings
from fieldfare.suitability.storage import MANIFEST, PREDICTIONS, TRAINING_ROWS, load_ensemble
from fieldfare.suitability.training_rows import TrainingRows


class StoredModel:
    """Results are kept in memory. To keep them longer, extend `saved` and `save`."""

    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder)
        self._made: dict[str, bytes] = {}
        for name in (MANIFEST, TRAINING_ROWS, PREDICTIONS):
            if not (self.folder / name).is_file():
                raise InputError(f"The model has no {name}. Train it again.")

    @cached_property
    def ensemble(self) -> Ensemble:
        return load_ensemble(self.folder)

    @cached_property
    def rows(self) -> TrainingRows:
        return TrainingRows.load(self.folder / TRAINING_ROWS)

    @cached_property
    def predictions(self) -> Predictions:
        return Predictions.load(self.folder / PREDICTIONS)

    @cached_property
    def _manifest(self) -> dict[str, Any]:
        return json.loads((self.folder / MANIFEST).read_text("utf-8"))

    @property
    def summary(self) -> dict[str, Any]:
        return self._manifest["summary"]

    @property
    def is_small(self) -> bool:
        """Whether too few presences made it an ensemble of small models."""
        return self.summary["method"] == "small_models"

    @property
    def settings(self) -> Settings:
        return Settings(**self._manifest["settings"])

    @property
    def labels(self) -> dict[str, str]:
        """The kept members' labels by name, and last the ensemble's."""
        members = {m["name"]: m["label"] for m in self.summary["members"] if m["kept"]}
        return members | {ENSEMBLE: "Ensemble"}

    def result(self, name: str, compute: Callable[[], Any]) -> Any:
        """Return plain values, computed only on first need."""
        return json.loads(self.file(f"{name}.json", lambda: json.dumps(compute()).encode()))

    def file(self, name: str, make: Callable[[], bytes]) -> bytes:
        content = self.saved(name)
        if content is None:
            content = make()
            self.save(name, content)
        return content

    def saved(self, name: str) -> bytes | None:
        return self._made.get(name)

    def save(self, name: str, content: bytes) -> None:
        self._made[name] = content
