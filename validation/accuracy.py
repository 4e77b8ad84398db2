"""The accuracy reports that pages, the API and commands all show."""

from collections.abc import Iterable
from typing import Any

from fieldfare.field_test.holm import holm
from models_app.models import ModelVersion
from models_app.versions import current_versions
from occurrences.models import StudyArea
from validation.models import AccuracyReport
from validation.terms.services import under_todays_terms


def accuracy_reports(versions: Iterable[ModelVersion]) -> list[AccuracyReport]:
    """Return each version's report, scoring a retired one again if reports have changed since."""
    versions = list(versions)
    stored = dict(
        AccuracyReport.objects.filter(version__in=versions).values_list("version", "figures")
    )
    return [
        AccuracyReport(version=version, figures=stored[version.pk])
        if version.pk in stored
        else _scored_afresh(version)
        for version in versions
    ]


def _scored_afresh(version: ModelVersion) -> AccuracyReport:
    from validation.scoring import version_score

    return version_score(version)


def most_urgent_first(reports: Iterable[AccuracyReport]) -> list[AccuracyReport]:
    """Put the maps that fall short first, and those that are not yet tested last."""
    return sorted(reports, key=lambda r: (not r.falls_short, r.figures["p_value"] is None))


def area_reports(
    area: StudyArea, versions: Iterable[ModelVersion] | None = None
) -> list[AccuracyReport]:
    """Return the reports of `versions`, or the current ones, with Holm-adjusted p-values.

    The family of tests is always the area's current maps. Another version is no part of it.
    """
    family = accuracy_reports(current_versions(area))
    reports = family if versions is None else accuracy_reports(versions)
    for test in ("p_value", "verdict_p_value"):
        adjusted = holm({report.pk: report.figures[test] for report in family})
        for report in reports:
            report.figures = report.figures | {f"holm_{test}": adjusted.get(report.pk)}
    return reports


def accuracy_json(area: StudyArea, reports: list[AccuracyReport]) -> list[dict[str, Any]]:
    """Return what `validate`, the API and the downloads give for each of an area's reports."""
    today = under_todays_terms(area, reports)
    return [
        report.as_json()
        | {
            "max_error_m": report.version.max_error_m,
            "sentence": report.sentence,
            "today": today[report.pk].figures if report.pk in today else None,
        }
        for report in reports
    ]
