"""The history of one map: its versions, the reports behind each, and who promoted what."""

from collections import defaultdict
from typing import Any

from django.db.models import Count, Exists, OuterRef, QuerySet
from django.db.models.functions import ExtractYear

from models_app.models import ModelVersion, Promotion, TrainingReport
from validation.accuracy import accuracy_reports

Event = dict[str, Any]


def timeline(version: ModelVersion) -> list[Event]:
    """Return what happened to a version's map, the latest first."""
    lineage = version.lineage()
    behind = _reports_behind(lineage)
    made = [
        _making(report.version, report.figures, behind[report.version.pk])
        for report in accuracy_reports(lineage.select_related("created_by", "made_by_policy"))
    ]
    promotions = Promotion.objects.filter(version__in=lineage).select_related(
        "version", "replaced", "promoted_by", "automatic"
    )
    events = sorted([*made, *map(_promotion, promotions)], key=lambda e: e["at"], reverse=True)
    return [event | {"at": event["at"].isoformat()} for event in events]


def _reports_behind(lineage: QuerySet[ModelVersion]) -> dict[int, list[dict[str, Any]]]:
    trained = TrainingReport.objects.filter(version__in=lineage)
    earlier = trained.filter(observation=OuterRef("observation"), version__lt=OuterRef("version"))
    years = (
        trained.values("version", year=ExtractYear("observation__last_day"))
        .annotate(reports=Count("*"), new=Count("observation", filter=~Exists(earlier)))
        .order_by("year")
    )
    behind = defaultdict(list)
    for row in years:
        behind[row["version"]].append({key: row[key] for key in ("year", "reports", "new")})
    return behind


def _making(version: ModelVersion, figures: dict[str, Any], years: list[dict[str, Any]]) -> Event:
    attempt = getattr(version, "made_by_policy", None)
    return {
        "event": "imported" if version.is_imported else "trained",
        "at": version.created_at,
        "id": version.pk,
        "version": version.number,
        "state": version.state,
        "by": version.created_by and str(version.created_by),
        "trigger": attempt and attempt.trigger,
        "cutoff": str(version.cutoff),
        "rule": version.summary.get("rule"),
        "training_reports": sum(year["reports"] for year in years),
        "new_reports": sum(year["new"] for year in years),
        "by_year": years,
        **{key: figures[key] for key in ("reports", "hits", "rate", "suitable_share", "verdict")},
    }


def _promotion(promotion: Promotion) -> Event:
    version, replaced = promotion.version, promotion.replaced
    automatic = getattr(promotion, "automatic", None)
    return {
        "event": "rolled_back" if version.pk < replaced.pk else "promoted",
        "at": promotion.created_at,
        "id": version.pk,
        "version": version.number,
        "replaced": replaced.number,
        "by": promotion.promoted_by and str(promotion.promoted_by),
        "evidence": automatic and automatic.evidence,
    }
