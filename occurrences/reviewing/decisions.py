"""Experts' decisions, on one report or on many."""

import uuid
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Prefetch
from django.utils.translation import gettext as _

from accounts.access import require_role
from accounts.models import Role, User
from fieldfare.errors import FieldfareError, InputError
from occurrences.models import Decision, Observation, Review, Status, Taxon
from occurrences.models.review import SETTLED, ReviewPolicy
from occurrences.reviewing.notices import observers_notify
from occurrences.scopes import covered_by
from occurrences.signals import observations_changed

LONGEST_COMMENT = 2000
MOST_AT_ONCE = 1000
DECISIONS = [choice for choice in Decision.choices if choice[0] != Decision.UNDONE]


class ReviewConflictError(FieldfareError):
    """The report is no longer as the expert saw it."""


@dataclass(frozen=True)
class Seen:
    """A report as the expert saw it. To overturn a verdict, `replaces` names its latest review."""

    report: int
    revision: int | None = None
    replaces: int | None = None


def latest_review(observation: Observation) -> Review | None:
    return Review.objects.filter(observation=observation, revision=observation.revision).last()


def observation_review(
    *,
    observation_id: int,
    revision: int | None = None,
    replaces: int | None = None,
    **decision: Any,
) -> Review:
    """Decide one report. The other arguments are those of `observations_review`."""
    return observations_review(seen=[Seen(observation_id, revision, replaces)], **decision)[0]


@transaction.atomic
def observations_review(
    *,
    seen: Sequence[Seen],
    reviewer: User,
    decision: str,
    comment: str = "",
    taxon: Taxon | None = None,
) -> list[Review]:
    """Record one decision on all of the reports, or on none. `taxon` is for re-identifying."""
    require_role(reviewer, Role.EXPERT)
    _check_decision(len(seen), decision, comment, taxon)
    views = {view.report: view for view in seen}
    reports = observations_lock(views)
    if outside := set(views) - _covered(reviewer, views):
        message = _("Report %(number)s is not one that you can review.")
        raise PermissionDenied(message % {"number": min(outside)})
    for report in reports:
        _check_unchanged(report, views[report.pk])
        _check_fits(report, reviewer, decision, taxon)

    batch = uuid.uuid4()
    reviews = [review_draft(report, reviewer, decision, batch, comment) for report in reports]
    if taxon:
        observations_identify(reports, taxon)
    # Naming a species verifies it, unless that species is for other experts to judge.
    still_covered = _covered(reviewer, views) if taxon else views
    needed = 2 if ReviewPolicy.current().two_must_agree else 1
    for report, review in zip(reports, reviews, strict=True):
        if decision == Decision.ASKED:
            continue
        if report.pk in still_covered:
            review.vote = Status.VERIFIED if taxon else decision
        review.verdict = _verdict(report, review, needed)
    return reviews_store(reviews)


def observations_lock(ids: Collection[int]) -> list[Observation]:
    """Return the reports with their reviews, which nobody else can now add to."""
    reviews = Prefetch("reviews", Review.objects.select_related("reviewer"))
    reports = Observation.objects.filter(pk__in=list(ids)).order_by("pk")
    locked = reports.select_for_update(no_key=True)
    return list(locked.prefetch_related("taxon", "observer", reviews))


def observations_identify(reports: list[Observation], taxon: Taxon | None) -> None:
    for report in reports:
        report.sensitive |= any(named and named.sensitive for named in (report.taxon, taxon))
        report.taxon = taxon
        report.revision += 1
    Observation.objects.bulk_update(reports, ["taxon", "sensitive", "revision"])


def review_draft(
    report: Observation, reviewer: User, decision: str, batch: uuid.UUID, comment: str = ""
) -> Review:
    """Return an unsaved review that remembers how the report stands, and changes nothing yet."""
    return Review(
        observation=report,
        reviewer=reviewer,
        decision=decision,
        comment=comment,
        batch=batch,
        verdict=report.review_verdict,
        former_verdict=report.review_verdict,
        former_taxon_id=report.taxon_id,
    )


def reviews_store(reviews: list[Review]) -> list[Review]:
    """Save the drafts, give their reports the new verdicts, and tell all concerned."""
    by_verdict = defaultdict(list)
    for review in reviews:
        review.revision = review.observation.revision
        review.taxon_name = str(review.observation.taxon or "")
        by_verdict[review.verdict].append(review.observation_id)
    Review.objects.bulk_create(reviews)
    for verdict, ids in by_verdict.items():
        Observation.objects.filter(pk__in=ids).update(review_verdict=verdict)
    observers_notify(reviews)
    changed = Observation.objects.filter(pk__in=[review.observation_id for review in reviews])
    observations_changed.send(Observation, observations=changed)
    return reviews


def standing_reviews(report: Observation) -> list[Review]:
    """Return the reviews of a locked report's current revision that are in force."""
    undone = {review.undoes_id for review in report.reviews.all()}
    return [
        review
        for review in _of_this_revision(report)
        if review.pk not in undone and review.decision != Decision.UNDONE
    ]


def _of_this_revision(report: Observation) -> list[Review]:
    return [review for review in report.reviews.all() if review.revision == report.revision]


def _covered(reviewer: User, ids: Collection[int]) -> set[int]:
    covered = Observation.objects.filter(covered_by(reviewer), pk__in=list(ids))
    return set(covered.values_list("pk", flat=True))


def _verdict(report: Observation, review: Review, needed: int) -> str:
    """An open verdict is spelled out, so that it overrides the one that the source gave."""
    if needed == 1:
        return review.vote or Status.UNVERIFIED
    votes = {r.reviewer_id: r.vote for r in [*standing_reviews(report), review] if r.vote}
    counts = Counter(votes.values())
    leader = max(SETTLED, key=counts.__getitem__)
    is_agreed = counts[leader] >= needed and counts[leader] > len(votes) / 2
    return leader if is_agreed else Status.UNVERIFIED


def _check_decision(count: int, decision: str, comment: str, taxon: Taxon | None) -> None:
    if not 0 < count <= MOST_AT_ONCE:
        raise InputError(_("Choose from 1 to %(most)s reports.") % {"most": MOST_AT_ONCE})
    if decision not in dict(DECISIONS):
        raise InputError(_("%(decision)s is not a decision.") % {"decision": decision})
    if decision == Decision.ASKED and not comment.strip():
        raise InputError(_("Write the question for the observer."))
    if decision == Decision.REIDENTIFIED and not taxon:
        raise InputError(_("Choose the species that it is."))
    if decision != Decision.REIDENTIFIED and taxon:
        raise InputError(_("Only a re-identification names a species."))


def _check_unchanged(report: Observation, seen: Seen) -> None:
    number = {"number": report.pk}
    if report.withdrawn:
        raise ReviewConflictError(_("The observer has withdrawn report %(number)s.") % number)
    if seen.revision not in (None, report.revision):
        raise ReviewConflictError(_("Report %(number)s has changed since you opened it.") % number)
    reviews = _of_this_revision(report)
    if report.review_verdict in SETTLED and reviews and reviews[-1].pk != seen.replaces:
        message = _("%(reviewer)s has already reviewed report %(number)s.")
        raise ReviewConflictError(message % {"reviewer": reviews[-1].reviewer, **number})


def _check_fits(report: Observation, reviewer: User, decision: str, taxon: Taxon | None) -> None:
    number = {"number": report.pk}
    if report.observer == reviewer:
        raise PermissionDenied(_("You cannot review your own report."))
    if decision == Decision.VERIFIED and report.taxon is None:
        raise InputError(_("Report %(number)s names no species. Identify it instead.") % number)
    if decision == Decision.ASKED and report.observer is None:
        raise InputError(_("Report %(number)s has no observer here to ask.") % number)
    if taxon and taxon == report.taxon:
        raise InputError(_("Report %(number)s names that species already.") % number)
