"""The library's diagnostics for stored versions. Each is kept beside the version's files."""

from dataclasses import asdict
from functools import partial
from typing import Any

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from fieldfare.card.card import Card, imported_card, model_card
from fieldfare.diagnostics.effects import has_importance, permutation_importance
from fieldfare.diagnostics.ranking import top_three
from fieldfare.diagnostics.stored import StoredModel
from fieldfare.errors import InputError
from fieldfare.progress import Progress
from fieldfare.suitability.predictions import ENSEMBLE
from jobs.files import local_folder
from models_app.card.kept import KeptModel
from models_app.layers.services import open_stack
from models_app.models import Kind, ModelVersion
from models_app.versions import current_versions
from occurrences.models import StudyArea


def stored_model(version: ModelVersion, *, rasters: bool = False) -> StoredModel:
    if version.is_imported:
        raise InputError(
            _("Another program made %(version)s, so it has no members to explain.")
            % {"version": version}
        )
    try:
        return KeptModel(version.folder, rasters=rasters)
    except InputError as error:
        raise InputError(f"{version}: {error}") from None


def version_card(version: ModelVersion) -> Card:
    facts = {
        _("Study area"): f"{version.area}, {version.area.cell_size:,g} m",
        _("Kind of map"): version.get_kind_display(),
        _("Reports up to"): date_format(version.cutoff, "j M Y"),
        _("Made on"): date_format(version.created_at, "j M Y"),
        _("Mapped area"): f"{version.mapped_km2:,.0f} km²",
    }
    if version.clean_level:
        facts[_("Cleaning level")] = version.clean_level
    risk = version.kind == Kind.RISK
    if version.is_imported:
        return imported_card(local_folder(version.folder), str(version), facts, risk)
    layers = partial(open_stack, list(version.layers.defer("gaps")))
    model = stored_model(version, rasters=True)
    return model_card(model, str(version), facts=facts, open_layers=layers, risk=risk)


def importances_work_out(area: StudyArea, progress: Progress) -> None:
    models = _current_models(area)
    for done, (taxon, model) in enumerate(models.items()):
        progress(done / len(models), f"{taxon}: shuffling the layers")
        permutation_importance(model)


def top_layers(area: StudyArea) -> dict[str, Any]:
    """Rank layers over the current maps whose importance is known. The others are `waiting`."""
    models = _current_models(area)
    ready = {taxon: model for taxon, model in models.items() if has_importance(model)}
    labels = {name: label for model in ready.values() for name, label in model.labels.items()}
    labels.pop(ENSEMBLE, None)
    return {
        "taxa": list(ready),
        "waiting": [taxon for taxon in models if taxon not in ready],
        "members": labels,
        "layers": [asdict(rank) for rank in top_three(map(permutation_importance, ready.values()))],
    }


def top_layer_rows(top: dict[str, Any]) -> tuple[list[str], list[list[str]]]:
    """Return the header and the rows of `top_layers`, as text."""
    rows = [
        [
            *(rank["layer"], f"{rank['share']:.0%}", str(rank["models"])),
            *(str(rank["by_member"].get(name, 0)) for name in top["members"]),
        ]
        for rank in top["layers"]
    ]
    return [_("Layer"), _("Share of models"), _("Models"), *top["members"].values()], rows


def _current_models(area: StudyArea) -> dict[str, StoredModel]:
    versions = current_versions(area).filter(kind=Kind.SUITABILITY).defer("summary")
    return {v.taxon.name: stored_model(v) for v in versions if not v.is_imported}
