"""The accuracy reports that pages, the API and commands all show."""

from collections.abc import Iterable

from models_app.models import ModelVersion
from validation.models import AccuracyReport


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
