"""The stored scores of two versions, side by side."""

from datetime import date

import pandas as pd
from django.db.models import QuerySet

from fieldfare.field_test.criteria import COUNTED, Outcome
from models_app.models import ModelVersion
from occurrences.bulk import copy_out, latitude_of, longitude_of
from validation.accuracy import accuracy_reports
from validation.models import Score

_COLUMNS = {
    "observation_id": int,
    "longitude": float,
    "latitude": float,
    "site": int,
    "suitable": bool,
    "observation__first_day": date,
    "observation__last_day": date,
}


def counted_reports(version: ModelVersion, **lookups: object) -> pd.DataFrame:
    """Return the place, `site` and days of the reports that test a version, and `old`, a hit."""
    counted = _scores(version).filter(outcome__in=COUNTED, **lookups)
    point = "observation__point"
    counted = counted.annotate(longitude=longitude_of(point), latitude=latitude_of(point))
    frame = copy_out(counted, _COLUMNS).rename(columns={"suitable": "old"})
    return frame.rename(columns=lambda name: name.removeprefix("observation__"))


def shadow_pairs(version: ModelVersion, against: ModelVersion, **lookups: object) -> pd.DataFrame:
    """Return the reports that test both, with their `cell` in the rasters of `version`.

    Leaving a report off the map is no way to avoid a miss.
    """
    scores = _scores(version).filter(outcome__in=[*COUNTED, Outcome.OFF_MAP])
    new = copy_out(scores, {"observation_id": int, "cell": int, "suitable": bool})
    return counted_reports(against, **lookups).merge(new.rename(columns={"suitable": "new"}))


def _scores(version: ModelVersion) -> QuerySet[Score]:
    accuracy_reports([version])  # a retired version's scores may be out of date
    return Score.objects.filter(version=version)
