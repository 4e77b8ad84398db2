"""Stored reports, as the frames that the library trains and scores on."""

from datetime import date

import pandas as pd
from django.db.models import Q, QuerySet

from occurrences.bulk import copy_out, latitude_of, longitude_of
from occurrences.models import Observation, Prompt, Status, StudyArea, Taxon

COLUMNS = {
    "id": int,
    "taxon_id": int,
    "verified": bool,
    "finding": str,
    "wild": bool,
    "harm": bool,
    "guided": bool,
    "first_day": date,
    "last_day": date,
    "accuracy_m": float,
    "obscured": bool,
    "longitude": float,
    "latitude": float,
}


def observations_in(area: StudyArea) -> QuerySet[Observation]:
    return Observation.objects.filter(point__intersects=area.boundary, taxon__isnull=False)


def taxa_reported(observations: QuerySet[Observation]) -> set[int]:
    """Return the ids of the taxa and modelling groups that the reports count for."""
    named = observations.filter(taxon__isnull=False)
    return Taxon.objects.covering(named.values_list("taxon", flat=True).distinct())


def report_frame(observations: QuerySet[Observation], **more: type) -> pd.DataFrame:
    """Return reports with their true points, oldest first, and `more` annotations of theirs."""
    rows = observations.annotate(
        verified=Q(status=Status.VERIFIED),
        guided=Q(prompt=Prompt.MAP),
        longitude=longitude_of("point"),
        latitude=latitude_of("point"),
    )
    return copy_out(rows, COLUMNS | more).sort_values("id", ignore_index=True)
