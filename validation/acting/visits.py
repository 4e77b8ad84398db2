"""Which reports were made at a plan's sites. Place, taxon and date alone decide."""

import numpy as np
import pandas as pd
from django.db.models import Q, QuerySet

from fieldfare.surveys.distances import nearest
from occurrences.bulk import copy_out, latitude_of, longitude_of
from occurrences.frames import taxa_reported
from occurrences.models import Observation, Prompt, Status
from occurrences.visibility import PUBLIC
from validation.acting.plans import plans
from validation.models.surveys import Guidance, Plan, Visit

COLUMNS = {"id": int, "status": str, "prompt": str, "obscured": bool, "x": float, "y": float}


def visits_record(changed: QuerySet[Observation]) -> None:
    """Work out afresh which sites the reports visit, and which reports a plan guided."""
    Visit.objects.filter(observation__in=changed).delete()
    marks = Guidance.objects.filter(observation__in=changed)
    Observation.objects.filter(pk__in=marks.values("pk")).update(prompt=Prompt.OWN)
    marks.delete()
    for plan in plans().filter(version__taxon__in=taxa_reported(changed)):
        reports = _during(plan, changed)
        if not reports.empty:
            _record(plan, reports)


def _during(plan: Plan, reports: QuerySet[Observation]) -> pd.DataFrame:
    days = Q(last_day__gte=plan.opened_on)
    if plan.closed_on:
        days &= Q(first_day__lte=plan.closed_on)
    rows = reports.filter(PUBLIC, days, taxon__in=plan.version.taxon.covered_ids()).annotate(
        x=longitude_of("point"),
        y=latitude_of("point"),
    )
    return copy_out(rows, COLUMNS)


def _record(plan: Plan, reports: pd.DataFrame) -> None:
    sites = list(plan.sites.all())
    places = np.array([site.point.coords for site in sites])
    is_suitable = np.array([not site.random for site in sites])
    radius_km = plan.radius_m / 1000
    km, rows = nearest(reports[["x", "y"]].to_numpy(), places)
    is_visit = (km <= radius_km) & ~reports["obscured"].to_numpy()
    Visit.objects.bulk_create(
        Visit(site=sites[row], observation_id=report)
        for row, report in zip(rows[is_visit], reports["id"][is_visit], strict=True)
    )
    is_guided = is_visit & is_suitable[rows]
    # Marked any sooner, a trial report would tell its observer the kind of the site.
    is_due = (reports["status"] == Status.VERIFIED) & (reports["prompt"] == Prompt.OWN)
    guided = reports["id"][is_guided & is_due].tolist()
    Observation.objects.filter(pk__in=guided).update(prompt=Prompt.MAP)
    Guidance.objects.bulk_create(Guidance(observation_id=report) for report in guided)
