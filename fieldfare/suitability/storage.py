"""An ensemble on disk: a JSON manifest, and plain arrays for each member. Nothing is pickled."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from fieldfare.errors import InputError
from fieldfare.learners.model import load_model, save_model
from fieldfare.suitability.ensemble import Cutoff, Ensemble, Member
from fieldfare.suitability.settings import Settings

FORMAT_VERSION = 1
MANIFEST = "model.json"
TRAINING_ROWS = "training_rows.npz"
PREDICTIONS = "predictions.npz"


def save_ensemble(
    ensemble: Ensemble, folder: Path, *, settings: Settings, summary: dict[str, Any]
) -> None:
    for member in ensemble.members:
        save_model(member.model, _member_path(folder, member.name))
    manifest = {
        "format_version": FORMAT_VERSION,
        "layers": ensemble.layers,
        "classes": ensemble.classes,
        "members": [
            {
                "name": member.name,
                "form": member.model.form,
                "threshold": member.threshold,
                "weight": member.weight,
                "columns": member.columns,
            }
            for member in ensemble.members
        ],
        "cutoff": asdict(ensemble.cutoff),
        "settings": asdict(settings),
        "summary": summary,
    }
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=2, allow_nan=False), "utf-8")


def load_ensemble(folder: Path) -> Ensemble:
    try:
        manifest = json.loads((folder / MANIFEST).read_text("utf-8"))
        if manifest["format_version"] > FORMAT_VERSION:
            raise InputError(
                f"The model in {folder} has format version {manifest['format_version']}, but this "
                f"Fieldfare reads up to {FORMAT_VERSION}. Upgrade Fieldfare to use it."
            )
        members = tuple(
            Member(
                m["name"],
                load_model(m["form"], _member_path(folder, m["name"])),
                m["threshold"],
                m["weight"],
                tuple(m["columns"]),
            )
            for m in manifest["members"]
        )
        cutoff = Cutoff(**manifest["cutoff"])
        return Ensemble(tuple(manifest["layers"]), manifest["classes"], members, cutoff)
    except (OSError, EOFError, ValueError, KeyError, TypeError, BadZipFile) as error:
        raise InputError(f"The model in {folder} is missing or damaged: {error}") from error


def _member_path(folder: Path, name: str) -> Path:
    return folder / f"{name}.npz"
