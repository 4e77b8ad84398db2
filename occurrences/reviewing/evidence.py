"""What an expert weighs beside a report. No model has a part in it."""

from django.contrib.gis.db.models.functions import Distance, GeometryDistance
from django.contrib.gis.geos import Point
from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from accounts.models import User
from occurrences.models import Decision, Finding, Observation, Review, Status
from occurrences.models.review import STANDING
from occurrences.places import shown_near
from occurrences.visibility import observations_for

NEARBY_KM = 25
MOST_NEARBY = 30


def verified_nearby(report: Observation, viewer: User) -> QuerySet[Observation]:
    """Return the nearest finds of the report's taxon, or of any if it names none."""
    verified = observations_for(viewer).filter(status=Status.VERIFIED)
    if report.taxon_id:
        verified = verified.filter(taxon=report.taxon_id)
    found = verified.exclude(finding=Finding.NOT_FOUND).exclude(pk=report.pk)
    measured = found.annotate(distance=Distance("shown_point", report.point))
    near = measured.filter(shown_near(report.point, _km_holding_enough(measured, report.point)))
    return near.prefetch_related("taxon").order_by("distance", "pk")[:MOST_NEARBY]


def _km_holding_enough(measured: QuerySet, place: Point) -> float:
    """The index gives the nearest in degrees. The nearest on the ground are no further off."""
    open_ones = measured.filter(shown_near(place, NEARBY_KM), hidden=False)
    nearest = open_ones.order_by(GeometryDistance("point", place))[:MOST_NEARBY]
    kms = [distance.km for distance in nearest.values_list("distance", flat=True)]
    return min(max(kms) + 0.001, NEARBY_KM) if len(kms) == MOST_NEARBY else NEARBY_KM


def observer_record(report: Observation) -> dict[str, dict[str, int]] | None:
    """Count what became of the observer's other reports: of this taxon, and of all."""
    if report.observer_id is None:
        return None
    corrections = Review.objects.filter(
        STANDING,
        observation=OuterRef("pk"),
        decision=Decision.REIDENTIFIED,
        former_taxon_id__isnull=False,
    )
    others = Observation.objects.filter(observer=report.observer_id).exclude(pk=report.pk)

    def tally(reports: QuerySet[Observation], corrected: QuerySet[Review]) -> dict[str, int]:
        return reports.aggregate(
            verified=Count("pk", filter=Q(~Exists(corrections), status=Status.VERIFIED)),
            corrected=Count("pk", filter=Q(Exists(corrected))),
            rejected=Count("pk", filter=Q(~Exists(corrections), status=Status.REJECTED)),
        )

    record = {"all_taxa": tally(others, corrections)}
    if report.taxon_id:
        mistaken = corrections.filter(former_taxon_id=report.taxon_id)
        claimed = others.filter(Q(taxon=report.taxon_id) | Exists(mistaken))
        record["this_taxon"] = tally(claimed, mistaken)
    return record
