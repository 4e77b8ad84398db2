"""The one query that decides which reports a viewer gets, and at which precision."""

from django.contrib.gis.db.models import PointField
from django.db.models import BooleanField, Case, ExpressionWrapper, F, Q, QuerySet, Value, When

from accounts.access import Viewer, has_role
from accounts.models import Role
from occurrences.models import Observation, Status

PUBLIC = Q(status__in=[Status.UNVERIFIED, Status.VERIFIED])


def observations_for(viewer: Viewer) -> QuerySet[Observation]:
    """Annotate `exact` and `shown_point`. Show and filter by these, never by `point`."""
    reports = Observation.objects.all()
    if has_role(viewer, Role.EXPERT):
        return reports.annotate(exact=Value(True), shown_point=F("point"))
    own = Q(observer=viewer.pk, observer__isnull=False) if viewer.is_authenticated else Q()
    exact = Q(hidden=False) | own
    return reports.filter(PUBLIC | own).annotate(
        exact=ExpressionWrapper(exact, BooleanField()),
        shown_point=Case(
            When(exact, then=F("point")), default=F("public_point"), output_field=PointField()
        ),
    )
