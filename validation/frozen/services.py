"""Freezing an area's accuracy, and sharing it."""

import secrets
from typing import Any

from django.db import transaction
from django.db.models import prefetch_related_objects
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from fieldfare.errors import InputError
from models_app.locks import lock_taxa
from models_app.models import ModelVersion
from models_app.versions import current_versions
from occurrences.models import StudyArea
from validation.accuracy import accuracy_json, area_reports, most_urgent_first
from validation.models import FrozenReport
from validation.models.frozen import LONGEST_TITLE


def report_as_it_stands(area: StudyArea, title: str = "") -> FrozenReport:
    """Return today's report, unsaved."""
    if len(title) > LONGEST_TITLE:
        raise InputError(_("A title can have at most %(n)s characters.") % {"n": LONGEST_TITLE})
    reports = most_urgent_first(area_reports(area))
    prefetch_related_objects([report.version for report in reports], "layers")
    return FrozenReport(
        area=area,
        title=title or _("Accuracy of the maps of %(area)s") % {"area": area},
        created_at=timezone.now(),
        taxa=[
            figures | {"inputs": _inputs(report.version)}
            for report, figures in zip(reports, accuracy_json(area, reports), strict=True)
        ],
    )


def _inputs(version: ModelVersion) -> dict[str, Any]:
    return {
        "cutoff": str(version.cutoff),
        "rule": version.summary.get("rule"),
        "imported": version.is_imported,
        "settings": version.settings,
        "clean": version.clean_level,
        "layers": {layer.name: layer.source_sha256 for layer in version.layers.all()},
        "sha256": version.inputs_sha256,
        "site_side_m": version.site_side_m,
    }


@transaction.atomic
def report_freeze(*, area: StudyArea, title: str = "", user: User | None = None) -> FrozenReport:
    lock_taxa(current_versions(area).values_list("taxon", flat=True))
    report = report_as_it_stands(area, title)
    if not report.taxa:
        raise InputError(_("%(area)s has no maps to report on. Train one first.") % {"area": area})
    report.created_by = user
    report.save()
    return report


def report_share(*, report: FrozenReport, shared: bool) -> FrozenReport:
    """Give a report a link, or revoke it. A revoked link never works again."""
    rows = FrozenReport.objects.filter(pk=report.pk)
    if shared:
        rows.filter(token="").update(token=secrets.token_urlsafe(32))
    else:
        rows.update(token="")
    return rows.get()
