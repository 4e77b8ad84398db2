"""The one query that decides which reports a viewer gets, and at which precision."""

from django.contrib.gis.db.models import PointField
from django.db.models import BooleanField, Case, ExpressionWrapper, F, Q, QuerySet, Value, When

from accounts.access import Viewer
from occurrences.models import Observation, Status
from occurrences.scopes import EVERYTHING, own_or_covered_by

PUBLIC = Q(status__in=[Status.UNVERIFIED, Status.VERIFIED])


def observations_for(viewer: Viewer) -> QuerySet[Observation]:
    """Annotate `exact` and `shown_point`. Show and filter by these, never by `point`.

    The observer, experts in scope and managers get a report in full. Others get what is public.
    """
    reports = Observation.objects.all()
    if not viewer.is_authenticated:
        is_open = ExpressionWrapper(Q(hidden=False), BooleanField())
        return reports.filter(PUBLIC).annotate(exact=is_open, shown_point=F("public_point"))
    in_full = own_or_covered_by(viewer)
    if in_full == EVERYTHING:
        return reports.annotate(exact=Value(True), shown_point=F("point"))
    exact = Q(hidden=False) | in_full
    return reports.filter(PUBLIC | in_full).annotate(
        exact=ExpressionWrapper(exact, BooleanField()),
        shown_point=Case(
            When(exact, then=F("point")), default=F("public_point"), output_field=PointField()
        ),
    )
