"""The analyses that draw on several of an area's versions."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from django.utils.translation import gettext as _

from fieldfare.derived.comparison import compare_maps
from fieldfare.derived.richness import map_richness
from fieldfare.errors import InputError
from fieldfare.progress import Progress, silent
from fieldfare.rasters.align import align_layer
from fieldfare.rasters.grid import Grid
from fieldfare.rasters.source import open_raster
from fieldfare.suitability.settings import FULL_ENSEMBLE_CELLS
from models_app.analysis.selectors import habitat_versions
from models_app.analysis.storing import making
from models_app.models import Analysis, AnalysisKind, ModelVersion
from models_app.versions import version_named
from occurrences.areas import shape_of
from occurrences.models import StudyArea


def richness_map(
    *, area: StudyArea, group: str = "", rare: bool = False, progress: Progress = silent
) -> Analysis:
    """Stack the current habitat maps: all, or a group's, or only those of rare taxa."""
    versions = habitat_versions(area).prefetch_related("taxon__members")
    who = _("rare taxa") if rare else _("all taxa")
    if group := group.strip():
        versions = versions.filter(taxon__group__iexact=group)
        who = _("%(taxa)s in the group %(group)s") % {"taxa": who, "group": group}
    if rare:
        versions = versions.filter(summary__presences__lt=FULL_ENSEMBLE_CELLS)
    if not versions:
        raise InputError(
            _("There is no current habitat map in %(area)s to stack for %(taxa)s.")
            % {"area": area, "taxa": who}
        )
    counted = _without_overlap(list(versions))
    title = _("Richness of %(taxa)s") % {"taxa": who}
    analysis = Analysis(area=area, kind=AnalysisKind.RICHNESS, title=title)
    with making(analysis, counted) as folder:
        maps = {each.taxon.name: _on_grid(each, "suitable", folder) for each in counted}
        analysis.figures = asdict(map_richness(maps, folder, progress=progress))
        analysis.figures["left_out"] = [v.taxon.name for v in versions if v not in counted]
    return analysis


def maps_compare(
    *,
    area: StudyArea,
    first: str,
    second: str,
    cell_size: float | None = None,
    progress: Progress = silent,
) -> Analysis:
    """Each map is `TAXON`, `TAXON:VERSION`, or the number of a richness map."""
    factor = 1 if cell_size is None else cell_size / area.cell_size
    if not (1 <= factor <= max(area.width, area.height) and math.isclose(factor, round(factor))):
        raise InputError(
            _("The cell size must be a whole multiple of %(size)g m, and fit inside the area.")
            % {"size": area.cell_size}
        )
    a, b = _map_named(area, first), _map_named(area, second)
    if a.source == b.source:
        raise InputError(_("Choose two different maps."))
    names = {"first": str(a.source), "second": str(b.source)}
    title = _("%(first)s against %(second)s") % names
    analysis = Analysis(area=area, kind=AnalysisKind.COMPARISON, title=title)
    with making(analysis, {*a.versions, *b.versions}) as folder:
        paths = a.raster(folder), b.raster(folder)
        found = compare_maps(*paths, folder, factor=round(factor), progress=progress)
        analysis.figures = asdict(found) | names
        analysis.figures["cell_size"] = round(factor) * area.cell_size
        analysis.figures["shared_versions"] = len(set(a.versions) & set(b.versions))
    return analysis


@dataclass(frozen=True)
class _Map:
    source: Analysis | ModelVersion
    versions: list[ModelVersion]

    def raster(self, scratch: Path) -> Path:
        if isinstance(self.source, Analysis):
            return self.source.raster("richness")
        return _on_grid(self.source, "suitability", scratch)


def _map_named(area: StudyArea, name: str) -> _Map:
    taxon, _colon, number = name.strip().rpartition(":")
    if not number.isdecimal():
        version = version_named(area.name, name)
    elif taxon:
        version = version_named(area.name, taxon, int(number))
    elif richness := area.analyses.filter(kind=AnalysisKind.RICHNESS, pk=number).first():
        return _Map(richness, list(richness.versions.defer("summary")))
    else:
        raise InputError(
            _("%(area)s has no richness map %(number)s.") % {"area": area, "number": number}
        )
    return _Map(version, [version])


def _without_overlap(versions: Sequence[ModelVersion]) -> list[ModelVersion]:
    """Count no taxon twice: a species before its subspecies, and members before their group."""

    def precedence(version: ModelVersion) -> tuple[int, bool]:
        return len(version.taxon.members.all()), bool(version.taxon.species_key)

    counted, taken = [], set[int]()
    for version in sorted(versions, key=precedence):
        if taken.isdisjoint(covered := version.taxon.covered_ids()):
            counted.append(version)
            taken.update(covered)
    return counted


def _on_grid(version: ModelVersion, raster: str, scratch: Path) -> Path:
    """Return a raster on the area's grid, which a map from another program may not share."""
    path, area = version.raster(raster), version.area
    with open_raster(path) as dataset:
        if Grid.of(dataset).matches(area.grid):
            return path
    aligned, is_binary = scratch / "aligned" / f"{version.pk}.tif", raster == "suitable"
    align_layer(path, aligned, grid=area.grid, boundary=shape_of(area), categorical=is_binary)
    return aligned
