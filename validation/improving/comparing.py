"""A version against the one that it would replace."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.db import transaction

from fieldfare.improvement.change import map_change
from fieldfare.improvement.paired import compare
from fieldfare.progress import Progress, part_of, silent
from jobs.files import discard, local_folder, new_folder, storing
from models_app.models import ModelVersion
from models_app.trainer import Trainer
from validation.improving.pairs import shadow_pairs
from validation.improving.promoting import promotion_check
from validation.improving.trial import trial_run
from validation.models.retraining import Comparison


def comparison_make(
    version: ModelVersion,
    against: ModelVersion,
    trainer: Trainer | None = None,
    progress: Progress = silent,
) -> Comparison:
    """Run the trial and map what changed, unless that is done."""
    if made := Comparison.between(version, against):
        return made
    trial = trial_run(version, against, trainer, part_of(progress, 0, 0.85, "Trial: "))
    folder, cell_km2 = new_folder("comparisons"), (version.area.cell_size / 1000) ** 2
    with TemporaryDirectory() as scratch:
        old, new = local_folder(against.folder), local_folder(version.folder)
        change = map_change(old, new, version.area.grid, Path(scratch), part_of(progress, 0.85, 1))
        areas = {
            f"{key}_km2": getattr(change, key) * cell_km2 for key in ("gained", "lost", "kept")
        }
        fields = {"folder": folder, "change": areas, "trial": trial}
        with storing(Path(scratch).iterdir(), folder) as files, transaction.atomic():
            comparison, is_first = Comparison.objects.get_or_create(
                version=version,
                against=against,
                defaults=fields | {"equal_area_above": change.equal_area_above},
            )
    if not is_first:
        discard(files)
    return comparison


def comparison_json(version: ModelVersion, against: ModelVersion) -> dict[str, Any]:
    """`trial` and `change` are None until the comparison is made. `shadow` is always today's."""
    made = Comparison.between(version, against)
    shares = {"old_share": against.suitable_share, "new_share": version.suitable_share}
    return {
        "taxon": version.taxon.name,
        "kind": version.kind,
        "version": version.number,
        "against": against.number,
        "shadow": compare(shadow_pairs(version, against), **shares, alpha=against.criteria.alpha),
        "trial": made and made.trial,
        "change": made and made.change,
        "promotion": promotion_check(version, against),
    }
