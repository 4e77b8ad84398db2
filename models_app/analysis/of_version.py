"""The maps that come from one version's members."""

from dataclasses import asdict
from pathlib import Path

from django.utils.translation import gettext as _

from fieldfare.derived.transfer import transfer
from fieldfare.errors import InputError
from fieldfare.novelty.maps import map_disagreement, map_novelty
from fieldfare.progress import Progress, silent
from fieldfare.rasters.stack import Layer
from jobs.files import local_folder, local_path
from models_app.analysis.scenarios import scenario_named
from models_app.analysis.storing import making
from models_app.layers.services import layers_in_use, open_stack
from models_app.models import Analysis, AnalysisKind, ModelVersion
from occurrences.models import StudyArea


def doubt_map(*, version: ModelVersion, kind: str, progress: Progress = silent) -> Analysis:
    """Map a version's novelty or disagreement. A version never changes, so each is made once."""
    if made := version.analyses.filter(kind=kind).first():
        return made
    draw = map_novelty if kind == AnalysisKind.NOVELTY else map_disagreement
    title = f"{AnalysisKind(kind).label}: {version}"
    analysis = Analysis(area=version.area, kind=kind, title=title)
    model = _model_folder(version)
    with open_stack(list(version.layers.all())) as stack, making(analysis, [version]) as folder:
        analysis.figures = asdict(draw(model, stack, folder, progress=progress))
    return analysis


def version_transfer(
    *,
    version: ModelVersion,
    onto: StudyArea | None = None,
    scenario: str = "",
    progress: Progress = silent,
) -> Analysis:
    """Project a version onto another area's layers, onto a scenario, or onto both."""
    model, area = _model_folder(version), onto or version.area
    if area == version.area and not scenario:
        raise InputError(_("Choose another area or a scenario to project onto."))
    future = scenario_named(area, scenario) if scenario else None
    trained_on = list(version.layers.all())
    present = trained_on if area == version.area else list(layers_in_use(area))
    names = {"version": version, "place": f"{area}, {future}" if future else area}
    title = _("%(version)s, projected onto %(place)s") % names
    analysis = Analysis(area=area, kind=AnalysisKind.TRANSFER, title=title)
    elsewhere = [Layer(each.name, local_path(each.file), each.categorical) for each in present]
    replacing = [
        Layer(each["name"], local_path(each["file"]), each["categorical"])
        for each in (future.layers if future else ())
    ]
    with open_stack(trained_on) as home, making(analysis, [version]) as folder:
        found = transfer(
            model,
            home,
            folder,
            elsewhere=None if area == version.area else elsewhere,
            future=replacing,
            progress=progress,
        )
        analysis.figures = asdict(found)
        replaced = {layer.name for layer in replacing}
        analysis.warnings.extend(
            _("%(layer)s was derived from a layer that the scenario replaces, but has not changed.")
            % {"layer": layer}
            for layer in present
            if layer.name in set(found.novelty.layers) - replaced
            and layer.made_from.filter(name__in=replaced).exists()
        )
    return analysis


def _model_folder(version: ModelVersion) -> Path:
    if version.is_imported:
        raise InputError(
            _("%(version)s was made by another program, so it has no model to run.")
            % {"version": version}
        )
    return local_folder(version.folder)
