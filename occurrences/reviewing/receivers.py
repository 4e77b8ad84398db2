"""Review follows reports and people. The checks load pandas, so they are imported late."""

from typing import Any

from django.db.models import Q, QuerySet
from django.dispatch import receiver
from procrastinate.contrib.django import app

from accounts.models import User
from accounts.signals import user_deleted
from occurrences.models import Observation, Status
from occurrences.models.flag import FlagKind, Screening
from occurrences.models.review import Comment
from occurrences.models.rollup import monthly_finds
from occurrences.signals import observations_changed

# More waiting reports than this are left to the worker, so that an import is not held up.
FEW_REPORTS = 25
# So is a report of a taxon with more verified finds, since the checks read them all.
FEW_FINDS = 10_000
CLEARED_BY_VERIFYING = [FlagKind.FIRST_IN_REGION, FlagKind.FAR, FlagKind.OUT_OF_SEASON]


@receiver(user_deleted)
def erase_comments(user: User, **signal: Any) -> None:
    Comment.objects.filter(author=user).delete()


@receiver(observations_changed)
def follow_observations(observations: QuerySet[Observation], **signal: Any) -> None:
    Screening.objects.filter(observation__in=observations.values("pk")).delete()
    outdated = _mark_stale(observations.filter(status=Status.VERIFIED))
    waiting = observations.filter(status=Status.UNVERIFIED).values_list("pk", flat=True)
    ids = list(waiting[: FEW_REPORTS + 1])
    is_slow = len(ids) > FEW_REPORTS or (ids and _finds_to_compare(ids) > FEW_FINDS)
    if ids and not is_slow:
        _screen(Observation.objects.filter(pk__in=ids))
    if outdated or is_slow:
        screen_due.defer()


@app.task
def screen_due() -> None:
    _screen(Observation.objects.filter(Q(screening__isnull=True) | Q(screening__stale=True)))


def _finds_to_compare(ids: list[int]) -> int:
    taxa = Observation.objects.filter(pk__in=ids).exclude(taxon=None)
    return sum(map(sum, monthly_finds(taxa.values_list("taxon", flat=True)).values()))


def _screen(reports: QuerySet[Observation]) -> None:
    from occurrences.reviewing.screening import observations_screen

    observations_screen(reports)


def _mark_stale(verified: QuerySet[Observation]) -> int:
    # Lists, not subqueries: on rows that an import has just added, those are planned very badly.
    doubted = Screening.objects.filter(
        observation__taxon__in=list(verified.values_list("taxon", flat=True).distinct()),
        findings__has_any_keys=CLEARED_BY_VERIFYING,
        rank__gt=0,
        stale=False,
    )
    # Waiting for a row that the worker or another expert holds could end in a deadlock.
    free = doubted.select_for_update(skip_locked=True, of=["self"])
    return Screening.objects.filter(pk__in=list(free.values_list("pk", flat=True))).update(
        stale=True
    )
