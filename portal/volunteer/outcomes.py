"""What became of a volunteer's reports."""

from django.db.models import OuterRef, Q, QuerySet, Subquery

from accounts.models import User
from models_app.models import Kind, State
from occurrences.models import Observation, Review, Status
from occurrences.photos import shown_photos
from occurrences.visibility import observations_for
from validation.models import Score


def own_reports(observer: User) -> QuerySet[Observation]:
    """Annotate `expert_comment`, and the map's `map_kind`, `map_expected` and `map_outcome`.

    The map says nothing until a report is verified, or it could sway the observer and the expert.
    """
    reviews = Review.objects.filter(observation=OuterRef("pk"), revision=OuterRef("revision"))
    scores = Score.objects.filter(
        Q(version__kind=Kind.SUITABILITY) | Q(observation__harm=True),
        observation=OuterRef("pk"),
        observation__status=Status.VERIFIED,
        version__state=State.CURRENT,
        on_map=True,
    ).order_by("version__kind", "-version_id")  # a report of harm is about the risk map first
    reports = observations_for(observer).filter(observer=observer)
    return (
        reports.select_related("taxon", "observer")
        .prefetch_related(shown_photos(observer))
        .annotate(
            expert_comment=Subquery(reviews.order_by("-pk").values("comment")[:1]),
            map_expected=Subquery(scores.values("suitable")[:1]),
            map_kind=Subquery(scores.values("version__kind")[:1]),
            map_outcome=Subquery(scores.values("outcome")[:1]),
        )
        .order_by("-pk")
    )
