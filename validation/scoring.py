"""Keeping each live version's scores and accuracy report true to the reports."""

from collections.abc import Iterator
from contextlib import contextmanager

import pandas as pd
import rasterio
from django.db import transaction
from django.db.models import Count, Exists, OuterRef, QuerySet

from fieldfare.field_test.accuracy import accuracy
from fieldfare.field_test.scoring import MapOnTrial, score_reports
from fieldfare.rasters.grid import Grid
from models_app.locks import lock_taxa
from models_app.models import Kind, ModelVersion, State, TrainingReport
from occurrences.bulk import copy_in, copy_out
from occurrences.frames import observations_in, report_frame, taxa_reported
from occurrences.models import Observation
from validation.models import AccuracyReport, Score
from validation.signals import accuracy_changed

# With more changes than this, scoring the whole version afresh is quicker than picking them out.
FEW_CHANGES = 2000


@transaction.atomic
def version_score(version: ModelVersion) -> AccuracyReport:
    """Score every report of the version's taxon in its area."""
    lock_taxa([version.taxon.pk])
    Score.objects.filter(version=version).delete()
    with on_trial(version) as trial:
        _store(version, trial, Observation.objects.all())
    return _summarise(version)


@transaction.atomic
def observations_score(changed: QuerySet[Observation]) -> None:
    """Bring up to date each version that the reports count for, or counted for until now."""
    scored = Score.objects.filter(observation__in=changed)
    taxon_ids = {
        *taxa_reported(changed),
        *scored.values_list("version__taxon", flat=True).distinct(),
    }
    lock_taxa(taxon_ids)
    versions = ModelVersion.objects.filter(taxon__in=taxon_ids)
    # A retired version is scored again when somebody asks for it.
    AccuracyReport.objects.filter(version__in=versions.filter(state=State.RETIRED)).delete()
    ids = list(changed.values_list("pk", flat=True)[: FEW_CHANGES + 1])
    for version in versions.exclude(state=State.RETIRED).select_related("area", "taxon"):
        if len(ids) > FEW_CHANGES:
            version_score(version)
        else:
            with on_trial(version) as trial:
                _rescore(version, trial, ids)


def _rescore(version: ModelVersion, trial: MapOnTrial, changed_ids: list[int]) -> None:
    """Rescore a few reports, and all that share a cell with one, since those may repeat it."""
    scores = Score.objects.filter(version=version)
    changed = reports_to_score(version, Observation.objects.filter(pk__in=changed_ids))
    grid = Grid.of(trial.dataset)  # an imported map keeps its own
    cells = {
        *scores.filter(observation__in=changed_ids).values_list("cell", flat=True),
        *grid.cells_at(changed["longitude"], changed["latitude"]).tolist(),
    }
    if not cells:
        return
    ids = {*changed_ids, *scores.filter(cell__in=cells).values_list("observation", flat=True)}
    scores.filter(observation__in=ids).delete()
    _store(version, trial, Observation.objects.filter(pk__in=ids))
    _summarise(version)


def reports_to_score(
    version: ModelVersion, among: QuerySet[Observation], **more: type
) -> pd.DataFrame:
    """Return the version's reports among these, with `more` of their fields or annotations."""
    reports = (among & observations_in(version.area)).filter(taxon__in=version.taxon.covered_ids())
    trained = TrainingReport.objects.filter(version=version, observation=OuterRef("pk"))
    frame = report_frame(reports.annotate(trained=Exists(trained)), trained=bool, **more)
    if version.kind == Kind.RISK:
        frame["no_harm"] = ~frame["harm"]
    if version.clean_level:
        from occurrences.cleaning.services import flagged_ids

        frame["flagged"] = frame["id"].isin(flagged_ids(reports, version.clean_level))
    return frame


@contextmanager
def on_trial(version: ModelVersion) -> Iterator[MapOnTrial]:
    with rasterio.open(version.raster("suitable")) as dataset:
        yield MapOnTrial(dataset, 1, version.cutoff, version.max_error_m, version.site_side_m)


def _store(version: ModelVersion, trial: MapOnTrial, among: QuerySet[Observation]) -> None:
    reports = reports_to_score(version, among)
    scores = score_reports(reports, trial).assign(
        version_id=version.pk,
        observation_id=reports["id"],
        unknown_error=reports["accuracy_m"].isna(),
    )
    copy_in(Score._meta.db_table, scores)


def _summarise(version: ModelVersion) -> AccuracyReport:
    columns = {"outcome": str, "site": int, "unknown_error": bool}
    groups = Score.objects.filter(version=version).values(*columns).annotate(n=Count("*"))
    figures = accuracy(
        copy_out(groups, {**columns, "n": int}),
        suitable_share=version.suitable_share,
        criteria=version.criteria,
    )
    before = AccuracyReport.objects.filter(pk=version.pk).values_list("figures", flat=True).first()
    report = AccuracyReport(version=version, figures=figures)
    if figures != before:
        report.save()
        accuracy_changed.send(ModelVersion, version=version, before=before, after=figures)
    return report
