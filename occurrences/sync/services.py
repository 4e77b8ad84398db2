"""Setting syncs up, and starting them."""

from collections.abc import Iterable
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.audit import Change, audit
from accounts.models import Role, User
from fieldfare.errors import InputError
from fieldfare.progress import Progress
from jobs.models import Job
from jobs.services import JobResult, job_start
from occurrences.models import ImportRun, Observation, StudyArea, Sync, Taxon
from occurrences.taxa import taxa_ensure
from occurrences.taxa.editing import checked_name

EVERY = timedelta(days=1)
RETRY_AFTER = timedelta(hours=3)


def taxa_reported_in(area: StudyArea) -> QuerySet[Taxon]:
    reports = Observation.objects.filter(point__intersects=area.boundary)
    return Taxon.objects.filter(pk__in=reports.values("taxon"))


@transaction.atomic
def sync_set(
    *,
    area: StudyArea,
    service: str,
    taxa: Iterable[str] = (),
    daily: bool | None = None,
    user: User | None = None,
) -> Sync:
    """Add or change a sync. A new one with no `taxa` follows those reported in the area so far."""
    sync, is_new = Sync.objects.get_or_create(area=area, service=service)
    before = {} if is_new else _settings_of(sync)
    names = {checked_name(name) for name in taxa if name.strip()}
    named = taxa_ensure([(name, "", "") for name in sorted(names)])
    followed = list(named.values()) or list(taxa_reported_in(area) if is_new else ())
    if followed:
        sync.taxa.set(followed)
    elif is_new:
        raise InputError(_("%s has no reports yet, so name the species to fetch.") % area)
    sync.daily = sync.daily if daily is None else daily
    sync.manager = user or sync.manager
    sync.save(update_fields=["daily", "manager"])
    audit(Change.SETTING, f"Sync {sync}", before, _settings_of(sync))
    return sync


@transaction.atomic
def sync_remove(sync: Sync) -> None:
    audit(Change.SETTING, f"Sync {sync}", _settings_of(sync), {})
    sync.delete()


def _settings_of(sync: Sync) -> dict[str, object]:
    names = sync.taxa.order_by("name").values_list("name", flat=True)
    return {"daily": sync.daily, "species": ", ".join(names)}


def sync_start(*, sync: Sync, user: User) -> Job:
    return job_start(run_sync, {"sync_id": sync.pk}, title=_("Sync %s") % sync, user=user)


def syncs_start_due() -> None:
    """Start each service's longest-waiting daily sync, in the name of a manager."""
    due = Sync.objects.filter(daily=True, due_at__lte=timezone.now())
    managers = User.objects.filter(role=Role.MANAGER, is_active=True).order_by("pk")
    for sync in due.order_by("service", "due_at").distinct("service"):
        if user := managers.filter(pk=sync.manager_id or 0).first() or managers.first():
            Sync.objects.filter(pk=sync.pk).update(due_at=timezone.now() + RETRY_AFTER)
            sync_start(sync=sync, user=user)


def sync_now(*, sync: Sync, user: User | None, progress: Progress) -> tuple[dict, list[str]]:
    """Run a sync, and return its tally with a summary in words."""
    from occurrences.sync.fetching import sync_run

    started = timezone.now()
    tally = sync_run(sync=sync, user=user, progress=progress)
    Sync.objects.filter(pk=sync.pk).update(due_at=started + EVERY)
    return tally, [ImportRun(**tally).headline(), *sync.remarks]


def run_sync(*, job: Job, progress: Progress, sync_id: int) -> JobResult:
    sync = Sync.objects.filter(pk=sync_id).first()
    if sync is None:
        raise InputError(_("This sync has been deleted."))
    _tally, lines = sync_now(sync=sync, user=job.started_by, progress=progress)
    return JobResult(lines, sync.get_absolute_url())
