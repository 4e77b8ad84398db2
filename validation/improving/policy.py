"""An area's policy: when the site retrains and promotes unasked."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.audit import Change, audit
from accounts.models import User
from accounts.people import active_managers
from fieldfare.errors import InputError
from models_app.models import ModelVersion, State
from models_app.versions import current_versions
from occurrences.models import StudyArea
from validation.accuracy import accuracy_reports
from validation.improving.selectors import policy_of
from validation.models import AccuracyReport
from validation.models.retraining import Attempt, RetrainingPolicy, Trigger

MONTH = timedelta(days=365.25 / 12)
# With no schedule, this is how long a policy's candidate has to prove itself.
MONTHS_TO_PROVE = 12


@transaction.atomic
def policy_set(*, area: StudyArea, user: User | None, **values: Any) -> RetrainingPolicy:
    """Change the given values. The policy's jobs run in the name of `user`, or else a manager."""
    policy = policy_of(area)
    owner = user or active_managers().first()
    if owner is None:
        raise InputError(_("A policy runs in a manager's name. Add a manager first."))
    before = policy.as_json()
    for name, value in {**values, "set_by": owner}.items():
        setattr(policy, name, value)
    policy.full_clean()
    policy.save()
    audit(Change.SETTING, f"Retraining policy of {area}", before, policy.as_json())
    return policy


@transaction.atomic
def attempts_open(area: StudyArea) -> list[Attempt]:
    """Record an attempt for each current version that the policy says is due."""
    policy = RetrainingPolicy.objects.select_for_update().filter(area=area).first()
    if policy is None:
        return []
    attempts = Attempt.objects.filter(version__area=area, version__state=State.CURRENT)
    last = {attempt.version_id: attempt for attempt in attempts.order_by("pk")}
    awaited = _maps_with_a_candidate(policy)
    return Attempt.objects.bulk_create(
        Attempt(version=report.version, trigger=trigger, reports=report.figures["reports"])
        for report in accuracy_reports(current_versions(area))
        if (report.version.taxon.pk, report.version.kind) not in awaited
        and (trigger := _trigger(policy, report, last.get(report.version.pk)))
    )


def _maps_with_a_candidate(policy: RetrainingPolicy) -> set[tuple[int, str]]:
    """The policy's own candidate stops counting when it has had its time."""
    stale = timezone.now() - (policy.every_months or MONTHS_TO_PROVE) * MONTH
    candidates = ModelVersion.objects.filter(area=policy.area, state=State.CANDIDATE)
    waiting = candidates.exclude(made_by_policy__created_at__lte=stale)
    return set(waiting.values_list("taxon", "kind"))


def _trigger(policy: RetrainingPolicy, report: AccuracyReport, last: Attempt | None) -> str:
    """Each trigger needs reports that no attempt has seen, so that none can fire in a loop."""
    version = report.version
    new = report.figures["reports"] - (last.reports if last else 0)
    waited = timezone.now() - (last or version).created_at
    if new <= 0 or (last and waited < MONTH):
        return ""
    if policy.when_short and report.falls_short and new >= version.criteria.minimum_reports:
        return Trigger.SHORT
    if policy.new_reports and new >= policy.new_reports:
        return Trigger.REPORTS
    if policy.every_months and waited >= policy.every_months * MONTH:
        return Trigger.SCHEDULE
    return ""
