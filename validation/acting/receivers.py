from typing import Any

from django.db.models import QuerySet
from django.dispatch import receiver

from accounts.models import User
from accounts.signals import user_deleted
from models_app.models import ModelVersion
from occurrences.models import Observation
from occurrences.signals import observations_changed
from validation.acting.alerts import arrivals_note, verdict_note
from validation.models.surveys import Plan
from validation.signals import accuracy_changed


@receiver(observations_changed)
def follow_observations(observations: QuerySet[Observation], **signal: Any) -> None:
    arrivals_note(observations)
    if Plan.objects.exists():
        from validation.acting.visits import visits_record

        visits_record(observations)


@receiver(accuracy_changed)
def follow_verdict(
    version: ModelVersion, before: dict[str, Any] | None, after: dict[str, Any], **signal: Any
) -> None:
    if before and before["verdict"] != after["verdict"]:
        verdict_note(version, after["verdict"])


@receiver(user_deleted)
def erase_properties(user: User, **signal: Any) -> None:
    user.properties.all().delete()
