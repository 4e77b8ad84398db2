"""Reports made on this site."""

import uuid
from dataclasses import asdict, dataclass
from datetime import date, timedelta

from django.contrib.gis.geos import Point
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.access import require_role
from accounts.models import Role, User
from occurrences.models import SITE_SOURCE, Finding, Observation, Taxon
from occurrences.signals import observations_changed

LONGEST_NOTES = 5000
# The earliest time zone is this far ahead, and its today must be accepted.
AHEAD_OF_UTC = timedelta(hours=14)


@dataclass(frozen=True)
class Sighting:
    taxon: Taxon | None
    longitude: float
    latitude: float
    day: date
    finding: str = Finding.FOUND
    accuracy_m: float | None = None
    notes: str = ""


@transaction.atomic
def observation_submit(
    *, observer: User, sighting: Sighting, key: uuid.UUID | None = None
) -> Observation:
    """Store a report. Sending the same `key` again returns the first, and stores nothing."""
    require_role(observer, Role.VOLUNTEER)
    _check(sighting)
    fields = asdict(sighting)
    day = fields.pop("day")
    point = Point(fields.pop("longitude"), fields.pop("latitude"), srid=4326)
    observation, is_new = Observation.objects.get_or_create(
        source=SITE_SOURCE,
        source_id=str(uuid.uuid5(key or uuid.uuid4(), str(observer.pk))),
        defaults={
            **fields,
            "observer": observer,
            "point": point,
            "first_day": day,
            "last_day": day,
            "sensitive": bool(sighting.taxon and sighting.taxon.sensitive),
        },
    )
    if is_new:
        changed = Observation.objects.filter(pk=observation.pk)
        observations_changed.send(Observation, observations=changed)
    return observation


def _check(sighting: Sighting) -> None:
    problems = {}
    if not -180 <= sighting.longitude <= 180:
        problems["longitude"] = _("A longitude lies between -180 and 180.")
    if not -90 <= sighting.latitude <= 90:
        problems["latitude"] = _("A latitude lies between -90 and 90.")
    if sighting.accuracy_m is not None and not 0 <= sighting.accuracy_m < float("inf"):
        problems["accuracy_m"] = _("Give the accuracy as a number of metres, or leave it empty.")
    if sighting.day > (timezone.now() + AHEAD_OF_UTC).date():
        problems["day"] = _("This date is in the future.")
    if sighting.taxon is None and sighting.finding != Finding.FOUND:
        problems["taxon"] = _("Say which species you looked for.")
    if problems:
        raise ValidationError(problems)
