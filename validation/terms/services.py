"""Setting the terms, and judging versions under those that are in force today."""

import math
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.forms import model_to_dict

from accounts.audit import Change, audit
from fieldfare.errors import InputError
from models_app.models import ModelVersion
from models_app.models.terms import Terms, TermsInForce, terms_in_force
from occurrences.models import Observation, StudyArea, Taxon
from validation.models import AccuracyReport

VALUES = ("target", "alpha", "minimum_reports", "max_error_m")


@transaction.atomic
def terms_set(*, area: StudyArea, taxon: Taxon | None, **values: float | None) -> None:
    """Change the named values. None inherits again, and terms that set nothing are removed."""
    terms, _ = Terms.objects.select_for_update().get_or_create(area=area, taxon=taxon)
    before = model_to_dict(terms, VALUES)
    for name, value in values.items():
        if value is not None and not math.isfinite(value):
            raise InputError(f"{name} must be a number, not {value}.")
        setattr(terms, name, value)
    try:
        terms.full_clean()
    except ValidationError as error:
        faults = (f"{name}: {' '.join(texts)}" for name, texts in error.message_dict.items())
        raise InputError(" ".join(faults)) from error
    subject = f"Targets of {taxon.name} in {area}" if taxon else f"Targets of {area}"
    audit(Change.SETTING, subject, before, model_to_dict(terms, VALUES))
    if all(getattr(terms, name) is None for name in VALUES):
        terms.delete()
    else:
        terms.save()


def terms_of(area: StudyArea) -> list[Terms]:
    """Return the area's own terms first, then each taxon's."""
    rows = Terms.objects.filter(area=area).select_related("taxon")
    return sorted(rows, key=lambda terms: terms.taxon.name if terms.taxon else "")


def terms_for_cell_size(area: StudyArea, taxon: Taxon, cell_size_m: float) -> TermsInForce:
    """Return the terms for a map with its own cell size, which is then the default GPS limit."""
    return terms_in_force(StudyArea(pk=area.pk, cell_size=cell_size_m), taxon)


def cell_size_of(version: ModelVersion, area: StudyArea) -> float:
    return version.summary["cell_size_m"] if version.is_imported else area.cell_size


def terms_adopt(version: ModelVersion) -> None:
    """Give an unsaved version today's terms, to keep."""
    terms = terms_for_cell_size(version.area, version.taxon, cell_size_of(version, version.area))
    version.test_criteria, version.max_error_m = asdict(terms.criteria), terms.max_error_m


def under_todays_terms(
    area: StudyArea, reports: Sequence[AccuracyReport]
) -> dict[int, AccuracyReport]:
    """Judge again each version that was made under other terms, by its key. Nothing is stored."""
    has_own = set(Terms.objects.filter(area=area).values_list("taxon", flat=True))
    known: dict[tuple[int | None, float], TermsInForce] = {}
    again = {}
    for report in reports:
        version = report.version
        cell_size = cell_size_of(version, area)
        key = version.taxon.pk if version.taxon.pk in has_own else None, cell_size
        if key not in known:
            known[key] = terms_for_cell_size(area, version.taxon, cell_size)
        if (terms := known[key]) != TermsInForce(version.criteria, version.max_error_m):
            figures = _judged_again(report, terms) | {"max_error_m": terms.max_error_m}
            again[version.pk] = AccuracyReport(version=version, figures=figures)
    return again


def _judged_again(report: AccuracyReport, terms: TermsInForce) -> dict[str, Any]:
    from fieldfare.field_test.accuracy import accuracy_of
    from fieldfare.field_test.verdict import judged
    from validation.scoring import on_trial, reports_to_score

    version = report.version
    if terms.max_error_m == version.max_error_m:
        own = {key: value for key, value in report.figures.items() if not key.startswith("holm_")}
        return judged(own, terms.criteria)
    with on_trial(version) as trial:
        return accuracy_of(
            reports_to_score(version, Observation.objects.all()),
            replace(trial, max_error_m=terms.max_error_m),
            suitable_share=version.suitable_share,
            criteria=terms.criteria,
        )
