"""News for managers. A review or an import only leaves a note, and a worker does the rest."""

from datetime import timedelta

from django.contrib.postgres.expressions import ArraySubquery
from django.db import connection, transaction
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Now
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.notices import notify_managers
from fieldfare.field_test.criteria import Outcome
from models_app.models import Kind, ModelVersion, State
from occurrences.locks import Lock
from occurrences.models import Finding, Observation, Status
from validation.models import Score
from validation.models.alerts import Alert, AlertKind, Arrival

MOST_TOLD_SINGLY = 3
ROWS_PER_WRITE = 5000
# A verdict on the edge can swing with each review.
QUIET_SPELL = timedelta(days=30)
FINDS = Q(status=Status.VERIFIED, wild=True, obscured=False, taxon__isnull=False) & ~Q(
    finding=Finding.NOT_FOUND
)
# A find is first unless another stands in its region that has been looked at, or told of, before.
FIRSTS = """
    WITH finds AS NOT MATERIALIZED (
        SELECT id, taxon_id, point FROM occurrences_observation WHERE {is_a_find}
    ),
    arrived AS MATERIALIZED (SELECT * FROM finds WHERE id = ANY(%s::bigint[]))
    SELECT r.area_id, r.id, a.taxon_id, a.report
    FROM occurrences_region r, LATERAL (
        SELECT taxon_id, min(id) AS report FROM arrived
        WHERE ST_Intersects(r.boundary, point) GROUP BY taxon_id
    ) a
    WHERE NOT EXISTS (
        SELECT FROM finds f
        WHERE f.taxon_id = a.taxon_id AND ST_Intersects(r.boundary, f.point) AND (
            f.id NOT IN (SELECT unnest(reports) FROM validation_arrival) OR f.id = ANY(ARRAY(
                SELECT observation_id FROM validation_alert
                WHERE region_id = r.id AND taxon_id = a.taxon_id
            ))
        )
    )
"""


def alerts() -> QuerySet[Alert]:
    told = Alert.objects.select_related("area", "region", "taxon", "observation")
    return told.defer("area__boundary", "region__boundary").order_by("-pk")


def arrivals_note(changed: QuerySet[Observation]) -> None:
    finds = changed.filter(FINDS)
    if finds.exists():
        Arrival.objects.create(reports=ArraySubquery(finds.values("pk")))


def verdict_note(version: ModelVersion, verdict: str) -> None:
    news = {"kind": AlertKind.VERDICT, "version": version, "verdict": verdict}
    lately = Alert.objects.filter(**news, created_at__gt=Now() - QUIET_SPELL)
    if version.state == State.CURRENT and not lately.exists():
        Alert.objects.create(**news, area_id=version.area_id, taxon_id=version.taxon_id)


@transaction.atomic
def alerts_send() -> int:
    """Tell each manager what is new, as one summary if there is much. Return how much there was."""
    Lock.ALERTS.hold()
    if waiting := dict(Arrival.objects.values_list("pk", "reports")):
        ids = sorted(set().union(*waiting.values()))
        Alert.objects.bulk_create([*_firsts(ids), *_outside(ids)], ROWS_PER_WRITE)
        Arrival.objects.filter(pk__in=waiting).delete()
    unsent = Alert.objects.filter(sent=False)
    for alert in unsent.filter(kind=AlertKind.VERDICT):
        holds = ModelVersion.objects.filter(accuracy__figures__verdict=alert.verdict)
        if not holds.filter(pk=alert.version_id or 0).exists():
            alert.delete()
    news = Alert.objects.filter(pk__in=list(unsent.values_list("pk", flat=True)))
    for text, url in _notices(news):
        notify_managers(text, url)
    return news.update(sent=True)


def _firsts(ids: list[int]) -> list[Alert]:
    finds = Observation.objects.filter(FINDS).query
    condition, parameters = finds.get_compiler(connection=connection).compile(finds.where)
    with connection.cursor() as cursor:
        cursor.execute(FIRSTS.format(is_a_find=condition), [*parameters, ids])
        names = "area_id", "region_id", "taxon_id", "observation_id"
        return [Alert(kind=AlertKind.FIRST, **dict(zip(names, r, strict=True))) for r in cursor]


def _outside(ids: list[int]) -> list[Alert]:
    told = Alert.objects.filter(kind=AlertKind.OUTSIDE, observation=OuterRef("observation"))
    scores = Score.objects.filter(
        ~Exists(told),
        observation__in=ids,
        version__state=State.CURRENT,
        version__kind=Kind.SUITABILITY,
        outcome__in=[Outcome.MISS, Outcome.GUIDED],
        on_map=True,
        suitable=False,
    )
    rows = scores.distinct("observation").values(
        "observation_id", area_id=F("version__area"), taxon_id=F("version__taxon")
    )
    return [Alert(kind=AlertKind.OUTSIDE, **row) for row in rows]


def _notices(news: QuerySet[Alert]) -> list[tuple[str, str]]:
    counts = news.aggregate(**{k.value: Count("pk", filter=Q(kind=k)) for k in AlertKind})
    if sum(counts.values()) <= MOST_TOLD_SINGLY:
        return [(str(alert), alert.get_absolute_url()) for alert in news.order_by("pk")]
    summary = _(
        "New alerts. First reports in a region: %(first_in_region)s. "
        "Reports outside suitable habitat: %(outside_habitat)s. Changed verdicts: %(verdict)s."
    )
    return [(summary % counts, reverse("alerts"))]
