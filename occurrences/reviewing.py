"""Experts' decisions."""

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.access import require_role
from accounts.models import Role, User
from fieldfare.errors import FieldfareError
from occurrences.models import Decision, Observation, Review, Status
from occurrences.scopes import covered_by
from occurrences.signals import observations_changed
from occurrences.visibility import observations_for

LONGEST_COMMENT = 2000


class ReviewConflictError(FieldfareError):
    """The report is no longer as the expert saw it."""


def review_queue(expert: User) -> QuerySet[Observation]:
    waiting = observations_for(expert).filter(covered_by(expert), status=Status.UNVERIFIED)
    return waiting.exclude(observer=expert).order_by("pk")


def latest_review(observation: Observation) -> Review | None:
    return Review.objects.filter(observation=observation, revision=observation.revision).last()


@transaction.atomic
def observation_review(
    *,
    observation_id: int,
    reviewer: User,
    decision: str,
    comment: str = "",
    revision: int | None = None,
    replaces: int | None = None,
) -> Review:
    """Record a decision on `revision`. To overturn a review, `replaces` must name it."""
    require_role(reviewer, Role.EXPERT)
    observation = Observation.objects.select_for_update(no_key=True).get(pk=observation_id)
    if observation.observer == reviewer:
        raise PermissionDenied(_("You cannot review your own report."))
    if not Observation.objects.filter(covered_by(reviewer), pk=observation_id).exists():
        raise PermissionDenied(_("This report is outside your scope."))
    if observation.withdrawn:
        raise ReviewConflictError(_("The observer has withdrawn this report."))
    if revision not in (None, observation.revision):
        raise ReviewConflictError(_("This report has changed since you opened it."))
    latest = latest_review(observation)
    if latest and latest.pk != replaces:
        raise ReviewConflictError(
            _("%(reviewer)s has already reviewed this report.") % {"reviewer": latest.reviewer}
        )
    if decision == Decision.VERIFIED and observation.taxon is None:
        raise FieldfareError(_("A report cannot be verified until it names a species."))

    review = Review(
        observation=observation,
        revision=observation.revision,
        reviewer=reviewer,
        decision=decision,
        comment=comment,
    )
    review.full_clean()
    review.save()
    changed = Observation.objects.filter(pk=observation_id)
    changed.update(review_verdict=decision)
    observations_changed.send(Observation, observations=changed)
    return review
