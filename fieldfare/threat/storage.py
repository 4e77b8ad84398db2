"""A threat model on disk: a JSON manifest and one file of plain arrays. Nothing is pickled."""

import json
import zlib
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any, get_args
from zipfile import BadZipFile

import numpy as np
import pandas as pd

from fieldfare.errors import InputError
from fieldfare.threat.columns import Columns
from fieldfare.threat.methods import Fitted, Member
from fieldfare.threat.model import ThreatModel
from fieldfare.threat.preparation import Preparation
from fieldfare.threat.settings import ThreatSettings

FORMAT_VERSION = 1
MANIFEST, ARRAYS = FILES = ("threat_model.json", "threat_model.npz")
_FORMS = {form.__name__: form for form in get_args(Member)}


def save_threat_model(model: ThreatModel, folder: Path) -> None:
    """Write FILES into the folder. They hold training taxa's centroids, so keep them private."""
    parts = {"preparation": model.fitted.preparation, **model.fitted.members}
    arrays: dict[str, Any] = {
        f"{name}.{field.name}": getattr(part, field.name)
        for name, part in parts.items()
        for field in fields(part)
    }
    manifest = {
        "format_version": FORMAT_VERSION,
        "settings": asdict(model.settings),
        "columns": asdict(model.columns),
        "members": {name: type(member).__name__ for name, member in model.fitted.members.items()},
        "lines": model.fitted.lines,
        "threshold": model.fitted.threshold,
        "summary": model.summary,
        "training": model.training.to_dict("split"),
    }
    folder.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(folder / ARRAYS, background=model.background, **arrays)
    (folder / MANIFEST).write_text(json.dumps(manifest, allow_nan=False), "utf-8")


def load_threat_model(folder: Path) -> ThreatModel:
    try:
        manifest = json.loads((folder / MANIFEST).read_text("utf-8"))
        if manifest["format_version"] > FORMAT_VERSION:
            raise InputError(
                f"The threat model in {folder} has format version {manifest['format_version']}, "
                f"but this Fieldfare reads up to {FORMAT_VERSION}. Upgrade Fieldfare to use it."
            )
        with (folder / ARRAYS).open("rb") as file, np.load(file, allow_pickle=False) as stored:
            arrays = {name: stored[name][()] for name in stored.files}

        def part(name: str, form: type) -> Any:
            return form(**{field.name: arrays[f"{name}.{field.name}"] for field in fields(form)})

        fitted = Fitted(
            part("preparation", Preparation),
            {name: part(name, _FORMS[form]) for name, form in manifest["members"].items()},
            {name: (intercept, slope) for name, (intercept, slope) in manifest["lines"].items()},
            manifest["threshold"],
        )
        return ThreatModel(
            ThreatSettings(**manifest["settings"]),
            Columns(tuple(manifest["columns"]["measures"]), manifest["columns"]["classes"]),
            fitted,
            arrays["background"],
            pd.DataFrame(**manifest["training"]).rename_axis("taxon"),
            manifest["summary"],
        )
    except (OSError, EOFError, ValueError, KeyError, TypeError, BadZipFile, zlib.error) as error:
        raise InputError(f"The threat model in {folder} is missing or damaged: {error}") from error
