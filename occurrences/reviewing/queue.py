"""Which reports wait for an expert, and in what order."""

from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce

from accounts.models import User
from occurrences.models import Decision, Observation, Review, Status
from occurrences.models.flag import Screening
from occurrences.models.review import STANDING, Comment, ReviewPolicy
from occurrences.scopes import covered_by
from occurrences.visibility import observations_for


class Position(NamedTuple):
    """A place in the queue, which holds while reports around it come and go."""

    rank: int
    report: int

    @classmethod
    def of(cls, report: Observation) -> Position:
        return cls(report.screening.rank if hasattr(report, "screening") else 0, report.pk)

    def __str__(self) -> str:
        return f"{self.rank}_{self.report}"


def review_queue(expert: User, *, on_hold: bool = False) -> QuerySet[Observation]:
    """Return the reports that the expert can decide or, if `on_hold`, those that await others."""
    waiting = observations_for(expert).filter(covered_by(expert), status=Status.UNVERIFIED)
    current = Review.objects.filter(
        STANDING, observation=OuterRef("pk"), revision=OuterRef("revision")
    )
    replies = Comment.objects.filter(
        observation=OuterRef("observation"),
        author=OuterRef(OuterRef("observer")),
        created_at__gt=OuterRef("created_at"),
    )
    # An observer who has left or is suspended will not answer.
    questions = current.filter(decision=Decision.ASKED, observation__observer__is_active=True)
    holds = [Q(Exists(questions.filter(~Exists(replies))))]
    if ReviewPolicy.current().two_must_agree:
        holds.append(Q(Exists(current.filter(reviewer=expert).exclude(vote=""))))
    if on_hold:
        reviewed = Q(pk__in=Review.objects.values("observation"))  # few, so the planner starts here
        waiting = waiting.filter(reviewed, Q(*holds, _connector=Q.OR))
    else:
        waiting = waiting.filter(*(~hold for hold in holds))
    return waiting.exclude(observer=expert).order_by(Coalesce("screening__rank", 0).desc(), "pk")


def queue_page(
    queue: QuerySet[Observation], after: Position | None, size: int
) -> list[Observation]:
    """Read on in a queue. Ranked and plain reports each have an index, so nothing is sorted."""
    ranked = queue.filter(screening__rank__gt=0).order_by("-screening__rank", "pk")
    is_ranked = Exists(Screening.objects.filter(observation=OuterRef("pk"), rank__gt=0))
    plain = queue.filter(~is_ranked).order_by("pk")
    if after:
        later = Q(screening__rank__lt=after.rank) | Q(pk__gt=after.report)
        ranked = ranked.filter(later, screening__rank__lte=after.rank)
        plain = plain if after.rank else plain.filter(pk__gt=after.report)
    page = list(ranked[:size])
    return page + list(plain[: size - len(page)])
