"""Finding, storing, promoting and exporting model versions."""

import shutil
from collections.abc import Collection
from datetime import date
from pathlib import Path

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.audit import Change, audit
from accounts.models import User
from fieldfare.errors import InputError
from models_app.locks import lock_taxa
from models_app.models import Kind, Layer, ModelVersion, Promotion, State, TrainingReport
from models_app.signals import version_went_live
from occurrences.areas import area_named
from occurrences.models import Finding, Observation, Status, StudyArea, Taxon
from occurrences.taxa import taxon_named


def require_past_cutoff(until: date | None) -> None:
    if until and until > timezone.localdate():
        raise InputError(f"The cut-off {until} is in the future, so nothing could test the map.")


def live_versions() -> QuerySet[ModelVersion]:
    return ModelVersion.objects.exclude(state=State.RETIRED)


def current_versions(area: StudyArea) -> QuerySet[ModelVersion]:
    versions = ModelVersion.objects.filter(area=area, state=State.CURRENT)
    return versions.select_related("taxon").order_by("taxon__name", "-kind")


def versions_named(
    area_name: str, taxon_name: str, number: int | None = None, kind: str | None = None
) -> list[ModelVersion]:
    """Return the numbered version, or the current ones, suitability before risk."""
    area, taxon = area_named(area_name), taxon_named(taxon_name)
    versions = ModelVersion.objects.filter(
        area=area, taxon=taxon, kind__in=[kind] if kind else Kind
    )
    wanted = Q(state=State.CURRENT) if number is None else Q(number=number)
    if found := list(versions.filter(wanted).order_by("-kind")):
        return found
    if numbers := ", ".join(str(version.number) for version in versions.order_by("number")):
        raise InputError(f"{taxon} has no version {number} in {area}. It has: {numbers}.")
    what = f"{kind} map" if kind else "map"
    raise InputError(f"{taxon} has no {what} in {area} yet. Train one first.")


def version_named(
    area_name: str, taxon_name: str, number: int | None = None, kind: str | None = None
) -> ModelVersion:
    return versions_named(area_name, taxon_name, number, kind)[0]


def withdrawn_training_reports(version: ModelVersion) -> int:
    """Count the reports that trained a version and are no longer verified as its taxon."""
    standing = Observation.objects.filter(
        pk=OuterRef("observation"), status=Status.VERIFIED, taxon__in=version.taxon.covered_ids()
    )
    if version.kind == Kind.RISK:
        standing = standing.filter(Q(harm=True) | Q(finding=Finding.NOT_FOUND))
    return TrainingReport.objects.filter(~Exists(standing), version=version).count()


@transaction.atomic
def version_publish(
    *, version: ModelVersion, layers: Collection[Layer], report_ids: Collection[int]
) -> ModelVersion:
    """Number and store a new version. A map's first becomes current, and later ones candidates."""
    import pandas as pd

    from occurrences.bulk import copy_in

    lock_taxa([version.taxon.pk])
    # The taxon may have been merged while this was in training.
    if successor := Taxon.with_merged.get(pk=version.taxon.pk).merged_into:
        version.taxon = successor
        lock_taxa([successor.pk])
    earlier = ModelVersion.objects.filter(area=version.area, taxon=version.taxon)
    version.number = (earlier.aggregate(number=Max("number"))["number"] or 0) + 1
    version.state = State.CANDIDATE if version.lineage().exists() else State.CURRENT
    version.save()
    if version.state == State.CURRENT:
        _audit(version, {}, {"current version": version.number})
    version.layers.set(layers)
    trained_on = pd.DataFrame({"observation_id": report_ids}).assign(version_id=version.pk)
    copy_in(TrainingReport._meta.db_table, trained_on)
    version_went_live.send(ModelVersion, version=version)
    return version


@transaction.atomic
def version_promote(*, version: ModelVersion, user: User | None = None) -> ModelVersion:
    """Make a version current, and retire the one that was. An older one rolls the map back."""
    lock_taxa([version.taxon.pk])
    version.refresh_from_db(fields=["state"])
    if version.state == State.CURRENT:
        return version
    if successor := Taxon.with_merged.get(pk=version.taxon.pk).merged_into:
        raise InputError(
            _("%(taxon)s is merged into %(successor)s. Promote one of its versions.")
            % {"taxon": version.taxon, "successor": successor}
        )
    was_retired = version.state == State.RETIRED
    replaced = version.lineage().get(state=State.CURRENT)
    _set_state(replaced, State.RETIRED)
    _set_state(version, State.CURRENT)
    Promotion.objects.create(version=version, replaced=replaced, promoted_by=user)
    _audit(version, {"current version": replaced.number}, {"current version": version.number})
    if was_retired:
        version_went_live.send(ModelVersion, version=version)
    return version


@transaction.atomic
def version_retire(*, version: ModelVersion) -> None:
    """Stop scoring a candidate. It stays stored, and can still be promoted."""
    lock_taxa([version.taxon.pk])
    version.refresh_from_db(fields=["state"])
    if version.state == State.CURRENT:
        raise InputError(_("The current version retires when another is promoted."))
    name = f"version {version.number}"
    _audit(version, {name: version.state}, {name: State.RETIRED})
    _set_state(version, State.RETIRED)


def versions_hand_over(*, source: Taxon, target: Taxon) -> None:
    """Retire a merged taxon's live versions, and publish each again as the target's next.

    The current one goes first, so that it is current again where the target has no map.
    """
    lock_taxa([source.pk, target.pk])
    for version in live_versions().filter(taxon=source).order_by("-state", "number"):
        _set_state(version, State.RETIRED)
        layers = list(version.layers.all())
        report_ids = list(version.training_reports.values_list("observation", flat=True))
        version.pk, version.taxon, version._state.adding = None, target, True
        version_publish(version=version, layers=layers, report_ids=report_ids)


def version_export(*, version: ModelVersion, folder: Path) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    return [
        shutil.copyfile(version.raster(name), folder / f"{name}.tif") for name in version.rasters
    ]


def _audit(version: ModelVersion, before: dict[str, object], after: dict[str, object]) -> None:
    subject = f"{version.taxon.name}: {version.kind} map of {version.area}"
    audit(Change.PROMOTION, subject, before, after)


def _set_state(version: ModelVersion, state: State) -> None:
    version.state = state
    version.save(update_fields=["state"])
