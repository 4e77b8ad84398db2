"""Scores follow reports and versions. Scoring loads pandas, so it is imported when first needed."""

from typing import Any

from django.db.models import QuerySet
from django.dispatch import receiver

from models_app.models import ModelVersion
from models_app.signals import version_went_live
from occurrences.models import Observation
from occurrences.signals import observations_changed


@receiver(observations_changed)
def follow_observations(observations: QuerySet[Observation], **signal: Any) -> None:
    from validation.scoring import observations_score

    observations_score(observations)


@receiver(version_went_live)
def score_version(version: ModelVersion, **signal: Any) -> None:
    from validation.scoring import version_score

    version_score(version)
