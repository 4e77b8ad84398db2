"""Finding, storing, promoting and retiring threat models."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Max
from django.utils.translation import gettext as _

from accounts.audit import Change, audit
from fieldfare.errors import InputError
from fieldfare.progress import Progress, silent
from models_app.models import Layer, State
from occurrences.locks import Lock
from threats.models import Prediction, ThreatVersion, WorldLayer

AUDITED_AS = "Threat model"


def version_numbered(number: int | None) -> ThreatVersion:
    """Return that version, or the current one."""
    wanted = {"state": State.CURRENT} if number is None else {"number": number}
    if version := ThreatVersion.objects.filter(**wanted).first():
        return version
    if latest := ThreatVersion.objects.first():
        raise InputError(f"There is no threat model {number}. The latest is {latest.number}.")
    raise InputError("There is no threat model yet. Train one with assess.")


@transaction.atomic
def version_publish(
    version: ThreatVersion,
    world: Collection[WorldLayer],
    of_areas: Collection[Layer],
    progress: Progress = silent,
) -> ThreatVersion:
    """Number and store a version with its predictions. The first becomes current."""
    from threats.predicting import predictions_store

    Lock.THREATS.hold()
    latest = ThreatVersion.objects.aggregate(number=Max("number"))["number"] or 0
    version.number, version.state = latest + 1, State.CANDIDATE if latest else State.CURRENT
    version.save(force_insert=True)
    if version.state == State.CURRENT:
        audit(Change.PROMOTION, AUDITED_AS, {}, {"current version": version.number})
    version.world_layers.set(world)
    version.area_layers.set(of_areas)
    # From the records as they are now, since some may have changed during training.
    predictions_store(version, progress=progress)
    return version


@transaction.atomic
def version_promote(version: ThreatVersion, progress: Progress = silent) -> None:
    """Make a version current, and retire the one that was. An older one rolls back."""
    from threats.predicting import predictions_store

    Lock.THREATS.hold()
    version.refresh_from_db(fields=["state"])
    if version.state == State.CURRENT:
        return
    if version.state == State.RETIRED:
        predictions_store(version, progress=progress)
    _retire(replaced := ThreatVersion.objects.get(state=State.CURRENT))
    version.state = State.CURRENT
    version.save(update_fields=["state"])
    before, after = ({"current version": each.number} for each in (replaced, version))
    audit(Change.PROMOTION, AUDITED_AS, before, after)


@transaction.atomic
def version_retire(version: ThreatVersion) -> None:
    """Stop updating a candidate's predictions. It stays stored, and can still be promoted."""
    Lock.THREATS.hold()
    version.refresh_from_db(fields=["state"])
    if version.state == State.CURRENT:
        raise InputError(_("The current version retires when another is promoted."))
    name = f"version {version.number}"
    audit(Change.PROMOTION, AUDITED_AS, {name: version.state}, {name: State.RETIRED})
    _retire(version)


def _retire(version: ThreatVersion) -> None:
    version.state = State.RETIRED
    version.save(update_fields=["state"])
    Prediction.objects.filter(version=version).update(predictors=None, explanation=None)
