"""Reports made on this site: sending, editing and withdrawing them."""

import math
import uuid
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from datetime import date, timedelta
from typing import IO, Any

from django.contrib.gis.geos import Point
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import TextChoices
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.access import Viewer, require_role
from accounts.models import Role, User
from occurrences.models import SITE_SOURCE, Finding, Observation, Prompt, Taxon
from occurrences.photos import discarding_on_failure, photos_add, photos_remove
from occurrences.signals import observations_changed

LONGEST_NOTES = 5000
LONGEST_ABUNDANCE = 200
EARLIEST_YEAR = 1700
# The earliest time zone is this far ahead, and its today must be accepted.
AHEAD_OF_UTC = timedelta(hours=14)
# What an expert's verdict vouches for, with the photos.
RULED_ON = ("taxon", "longitude", "latitude", "accuracy_m", "day", "finding", "wild", "harm")


class Licence(TextChoices):
    """The three that GBIF accepts."""

    BY = "CC-BY", gettext_lazy("Any use, with credit (CC BY)")
    BY_NC = "CC-BY-NC", gettext_lazy("Non-commercial use, with credit (CC BY-NC)")
    ZERO = "CC0", gettext_lazy("Any use, no credit needed (CC0)")


@dataclass(frozen=True)
class Sighting:
    """What an observer says. No taxon means "not sure"."""

    taxon: Taxon | None
    longitude: float
    latitude: float
    day: date
    finding: str = Finding.FOUND
    accuracy_m: float | None = None
    notes: str = ""
    abundance: str = ""
    infested_area_m2: float | None = None
    wild: bool = True
    harm: bool = False
    private: bool = False
    licence: str = Licence.BY
    prompt: str = Prompt.OWN

    @classmethod
    def of(cls, observation: Observation) -> Sighting:
        said: dict[str, Any] = {
            "longitude": observation.point.x,
            "latitude": observation.point.y,
            "day": observation.first_day,
        }
        others = (field.name for field in fields(cls) if field.name not in said)
        return cls(**said, **{name: getattr(observation, name) for name in others})

    def columns(self) -> dict[str, Any]:
        columns = dict(vars(self))
        columns["point"] = Point(columns.pop("longitude"), columns.pop("latitude"), srid=4326)
        columns["first_day"] = columns["last_day"] = columns.pop("day")
        if self.taxon:
            # A report may have waited on a phone while its taxon was merged into another.
            columns["taxon"] = self.taxon.merged_into or self.taxon
            if self.taxon.sensitive or columns["taxon"].sensitive:
                columns["sensitive"] = True
        return columns


def may_change(viewer: Viewer, observation: Observation) -> bool:
    """Only its observer changes a report, and only one that was made here."""
    is_own = viewer.is_authenticated and observation.observer_id == viewer.pk
    return is_own and observation.source == SITE_SOURCE


@transaction.atomic
def observation_submit(
    *,
    observer: User,
    sighting: Sighting,
    key: uuid.UUID | None = None,
    photos: Sequence[IO[bytes]] = (),
) -> Observation:
    """Store a report. Sending the same `key` again returns the first, and stores nothing."""
    require_role(observer, Role.VOLUNTEER)
    _check(sighting)
    observation, is_new = Observation.objects.get_or_create(
        source=SITE_SOURCE,
        source_id=str(uuid.uuid5(key or uuid.uuid4(), str(observer.pk))),
        defaults={**sighting.columns(), "observer": observer},
    )
    if is_new:
        with discarding_on_failure(photos_add(observation, photos)):
            _update(observation)
    return observation


@transaction.atomic
def observation_edit(
    *,
    observation_id: int,
    observer: User,
    changes: Mapping[str, Any],
    revision: int | None = None,
    photos: Sequence[IO[bytes]] = (),
    remove_photos: Collection[int] = (),
) -> None:
    """Change fields of a Sighting. A change to what an expert rules on reopens the review."""
    observation = _own_report(observation_id, observer)
    if revision not in (None, observation.revision):
        raise ValidationError(_("This report has changed since you opened it. Open it again."))
    before = Sighting.of(observation)
    after = replace(before, **changes)
    _check(after)
    columns = after.columns()
    removed = photos_remove(observation.photos.filter(pk__in=remove_photos))
    added = photos_add(observation, photos)
    if removed or added or any(getattr(before, name) != getattr(after, name) for name in RULED_ON):
        columns |= {"revision": observation.revision + 1, "review_verdict": ""}
    with discarding_on_failure(added):
        _update(observation, **columns)


@transaction.atomic
def observation_withdraw(*, observation_id: int, observer: User, withdrawn: bool = True) -> None:
    """Take a report off the site and out of every score, or put it back as it was."""
    _update(_own_report(observation_id, observer), withdrawn=withdrawn)


def _own_report(observation_id: int, observer: User) -> Observation:
    require_role(observer, Role.VOLUNTEER)
    observation = Observation.objects.select_for_update(no_key=True).get(pk=observation_id)
    if not may_change(observer, observation):
        raise PermissionDenied(_("Only its observer can change a report."))
    return observation


def _update(observation: Observation, **columns: Any) -> None:
    changed = Observation.objects.filter(pk=observation.pk)
    if columns:
        changed.update(**columns)
    observations_changed.send(Observation, observations=changed)


def _check(sighting: Sighting) -> None:
    problems = {}
    if not -180 <= sighting.longitude <= 180:
        problems["longitude"] = _("A longitude lies between -180 and 180.")
    if not -90 <= sighting.latitude <= 90:
        problems["latitude"] = _("A latitude lies between -90 and 90.")
    if not 0 <= (sighting.accuracy_m or 0) < math.inf:
        problems["accuracy_m"] = _("Give the accuracy as a number of metres, or leave it empty.")
    if not 0 <= (sighting.infested_area_m2 or 0) < math.inf:
        problems["infested_area_m2"] = _("Give the area in square metres, or leave it empty.")
    if sighting.day > (timezone.now() + AHEAD_OF_UTC).date():
        problems["day"] = _("This date is in the future.")
    if sighting.day.year < EARLIEST_YEAR:
        problems["day"] = _("This date is before %(year)s.") % {"year": EARLIEST_YEAR}
    if sighting.taxon is None and sighting.finding != Finding.FOUND:
        problems["taxon"] = _("Say which species you looked for.")
    if problems:
        raise ValidationError(problems)
