"""Versions that need no training."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import asdict
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import rasterio
from django.db.models import Max
from django.utils import timezone

from accounts.models import User
from fieldfare.errors import InputError
from fieldfare.field_test.criteria import COUNTED
from fieldfare.field_test.outside_maps import check_threshold, copy_map, measure, overlap
from fieldfare.field_test.rules import cutoff_for, redraw, save_recut
from fieldfare.progress import Progress, silent
from fieldfare.rasters.bands import find_bands
from fieldfare.rasters.coverage import coverage
from fieldfare.rasters.footprint import Footprint
from fieldfare.rasters.grid import Grid
from fieldfare.rasters.source import open_raster
from fieldfare.suitability.settings import Settings
from jobs.files import local_folder, new_folder, storing
from models_app.models import Kind, Layer, ModelVersion
from models_app.versions import require_past_cutoff, version_publish
from occurrences.areas import shape_of
from occurrences.models import Observation, StudyArea, Taxon
from validation.accuracy import accuracy_reports
from validation.details import trained_map
from validation.terms.services import terms_adopt


def map_import(
    *,
    area: StudyArea,
    taxon: Taxon,
    files: Sequence[Path],
    threshold: float,
    until: date,
    kind: str = Kind.SUITABILITY,
    crs: str | None = None,
    trusted: bool = False,
    user: User | None = None,
    progress: Progress = silent,
) -> ModelVersion:
    """Store a map on its own grid. `files` are a raster and its sidecars. Trust no upload."""
    check_threshold(threshold)
    require_past_cutoff(until)
    progress(0, "Reading the map")
    with TemporaryDirectory() as scratch, TemporaryDirectory() as folder:
        band, *others = find_bands(files, Path(scratch), trusted=trusted, crs=crs)
        if others or band.number != 1:
            raise InputError(
                f"{band.source} comes with other bands or rasters. Give the map alone."
            )
        with open_raster(band.paths[0], crs=crs, name=band.source) as dataset:
            if not overlap(Grid.of(dataset), area.grid):
                raise InputError(f"{band.source} lies outside {area}. Check its coordinate system.")
            # Only reports in the area test it, so ground beyond must not lower its suitable share.
            within = Footprint(Grid.of(dataset), shape_of(area))
            scale = copy_map(dataset, threshold, Path(folder), progress, within)
        with rasterio.open(Path(folder) / "suitable.tif") as suitable:
            measures = measure(suitable, 1, name=f"Inside {area}, {band.source}")
        version = ModelVersion(
            area=area,
            taxon=taxon,
            kind=kind,
            cutoff=until,
            settings={},
            inputs_sha256=_digest(band.sha256, threshold),
            summary={
                "source": band.source,
                "source_sha256": band.sha256,
                "rule": f"threshold:{threshold}",
                "scale": scale,
                "cell_size_m": measures.cell_size_m,
            },
            mapped_km2=measures.mapped_km2,
            suitable_share=measures.suitable_share,
            site_side_m=measures.site_side_m,
        )
        return _store(version, Path(folder), user, layers=[], report_ids=[])


def rule_pick(
    *, version: ModelVersion, rule: str, user: User | None = None, progress: Progress = silent
) -> ModelVersion:
    """Make a candidate that cuts a version's map by another rule.

    The reports on the curve chose the rule, so they join those that trained it, and never test it.
    """
    trained = trained_map(version)
    cutoff = cutoff_for(rule, trained)
    accuracy_reports([version])  # brings a retired version's scores up to date
    choosers = Observation.objects.filter(scores__version=version, scores__outcome__in=COUNTED)
    spent = {
        *choosers.values_list("pk", flat=True),
        *version.training_reports.values_list("observation", flat=True),
    }
    latest = choosers.aggregate(day=Max("last_day"))["day"] or version.cutoff
    with TemporaryDirectory() as name:
        folder = Path(name)
        redraw(local_folder(version.folder), cutoff, folder, progress)
        with rasterio.open(folder / "suitable.tif") as dataset:
            share = coverage(dataset, threshold=1).suitable_share
        settings, summary = {}, version.summary | {"rule": rule, "picked_from": version.number}
        if trained:
            cells = summary["cells"]
            summary["cells"] = cells | {"suitable": round(share * cells["mapped"])}
            recut, summary = save_recut(
                trained, rule, folder, settings=Settings(**version.settings), summary=summary
            )
            settings = asdict(recut)
        picked = ModelVersion(
            area=version.area,
            taxon=version.taxon,
            kind=version.kind,
            cutoff=min(latest, timezone.localdate()),
            settings=settings,
            clean_level=version.clean_level,
            inputs_sha256=_digest(version.inputs_sha256, rule),
            summary=summary,
            mapped_km2=version.mapped_km2,
            suitable_share=share,
            site_side_m=version.site_side_m,
        )
        return _store(picked, folder, user, list(version.layers.all()), sorted(spent))


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _store(
    version: ModelVersion,
    folder: Path,
    user: User | None,
    layers: Collection[Layer],
    report_ids: Collection[int],
) -> ModelVersion:
    version.created_by, version.folder = user, new_folder("versions")
    terms_adopt(version)
    with storing(folder.iterdir(), version.folder):
        return version_publish(version=version, layers=layers, report_ids=report_ids)
