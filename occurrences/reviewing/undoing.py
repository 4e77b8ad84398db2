"""Taking a decision back. Reviews are never changed, so an undoing is one more review."""

import uuid
from collections import defaultdict
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.access import require_role
from accounts.models import Role, User
from fieldfare.errors import InputError
from occurrences.models import Decision, Observation, Review, Taxon
from occurrences.models.review import STANDING
from occurrences.reviewing.decisions import (
    ReviewConflictError,
    observations_identify,
    observations_lock,
    review_draft,
    reviews_store,
    standing_reviews,
)

# A stray key must not reach back into an earlier day's work.
UNDO_WINDOW = timedelta(hours=1)


def undoable_reviews(reviewer: User) -> QuerySet[Review]:
    since = timezone.now() - UNDO_WINDOW
    return Review.objects.filter(STANDING, reviewer=reviewer, created_at__gte=since)


@transaction.atomic
def reviews_undo(*, reviewer: User, batch: uuid.UUID | None = None) -> list[Review]:
    """Take back all of one recent decision, by default the reviewer's last."""
    require_role(reviewer, Role.EXPERT)
    recent = undoable_reviews(reviewer)
    batches = [batch] if batch else recent.order_by("-pk").values_list("batch", flat=True)[:1]
    undone = {review.observation_id: review for review in recent.filter(batch__in=batches)}
    if not undone:
        raise InputError(_("You have no such decision from the last hour to undo."))

    new_batch, undoings = uuid.uuid4(), []
    by_former_taxon = defaultdict(list)
    for report in observations_lock(undone):
        review = undone[report.pk]
        if standing_reviews(report)[-1:] != [review]:
            message = _("Report %(number)s has changed since your decision. Review it again.")
            raise ReviewConflictError(message % {"number": report.pk})
        undoing = review_draft(report, reviewer, Decision.UNDONE, new_batch)
        undoing.undoes, undoing.verdict = review, review.former_verdict
        undoings.append(undoing)
        if review.decision == Decision.REIDENTIFIED:
            by_former_taxon[review.former_taxon_id].append(report)
    for taxon_id, reports in by_former_taxon.items():
        _identify_as_before(reports, taxon_id)
    return reviews_store(undoings)


def _identify_as_before(reports: list[Observation], taxon_id: int | None) -> None:
    taxon = Taxon.objects.filter(pk=taxon_id).first() if taxon_id else None
    if taxon_id and not taxon:
        raise ReviewConflictError(_("The earlier species has since been merged into another."))
    observations_identify(reports, taxon)
