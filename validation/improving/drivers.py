"""Each tested map's metrics and reporting effort, for the forest that explores their accuracy."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import shapely
from django.utils.translation import gettext as _

from fieldfare.field_test.criteria import COUNTED
from fieldfare.improvement.drivers import drivers
from models_app.models import Kind, ModelVersion
from models_app.versions import current_versions
from occurrences.bulk import copy_out, latitude_of, longitude_of
from occurrences.models import StudyArea
from validation.accuracy import accuracy_reports
from validation.models import AccuracyReport, Score


def area_drivers(area: StudyArea, kind: str = Kind.SUITABILITY) -> dict[str, Any]:
    current = accuracy_reports(current_versions(area).filter(kind=kind))
    tested = [report for report in current if report.figures["p_value"] is not None]
    effort = _effort(area, [report.version for report in tested])
    rows = [_predictors(report, effort[report.version.pk]) for report in tested]
    result = drivers(pd.DataFrame(rows), pd.Series([report.figures["rate"] for report in tested]))
    maps = [
        {"taxon": report.version.taxon.name, "rate": report.figures["rate"], "predictors": row}
        for report, row in zip(tested, rows, strict=True)
    ]
    return {"kind": kind, **result, "maps": maps}


def _predictors(report: AccuracyReport, effort: dict[str, int]) -> dict[str, float | None]:
    figures, summary = report.figures, report.version.summary
    ensemble = summary.get("ensemble", {})
    return {
        _("Later reports"): figures["reports"],
        _("Reporters"): effort["reporters"],
        _("Regions with reports"): effort["regions"],
        _("Sites with reports"): figures["sites"],
        _("Training cells"): summary.get("presences"),
        _("Suitable share"): figures["suitable_share"],
        _("Ensemble AUC"): ensemble.get("cv_auc"),
        _("Ensemble TSS"): ensemble.get("cv_tss"),
        _("Ensemble AUC on spatial blocks"): ensemble.get("spatial_auc"),
        **{
            f"{member['label']} {metric.upper()}": member[f"cv_{metric}"]
            for member in summary.get("members", ())
            for metric in ("auc", "tss")
        },
    }


def _effort(area: StudyArea, versions: Sequence[ModelVersion]) -> dict[int, dict[str, int]]:
    if not versions:
        return {}
    counted = Score.objects.filter(version__in=versions, outcome__in=COUNTED).annotate(
        x=longitude_of("observation__point"), y=latitude_of("observation__point")
    )
    people = {"observation__observer": float, "observation__observer_name": str}
    reports = copy_out(counted, {"version": int, "x": float, "y": float, **people})
    reports["reporters"] = reports.groupby(list(people), dropna=False).ngroup()
    regions = shapely.from_wkb([bytes(region.boundary.wkb) for region in area.regions.all()])
    points = shapely.STRtree(shapely.points(reports["x"], reports["y"]))
    region, report = points.query(regions, predicate="intersects")
    reports["regions"] = pd.Series(region).groupby(report).first()
    return reports.groupby("version")[["reporters", "regions"]].nunique().to_dict("index")
