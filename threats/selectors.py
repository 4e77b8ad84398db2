"""Finding threat models, and the assessments and layers that they learn from."""

from django.db import connection
from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Lower

from models_app.models import Layer, State
from occurrences.models import Taxon
from threats.models import Assessment, Prediction, Reason, ThreatVersion, WorldLayer

NAMES_DIGEST = """
    SELECT md5(concat_ws('/',
        (SELECT string_agg(id || key, ',' ORDER BY id) FROM occurrences_taxon),
        (SELECT string_agg(taxon_id || key, ',' ORDER BY id) FROM occurrences_synonym),
        (SELECT string_agg(id || ' ' || loaded_at, ',' ORDER BY id) FROM occurrences_checklist)
    ))
"""


def current_version() -> ThreatVersion | None:
    return ThreatVersion.objects.filter(state=State.CURRENT).defer("summary", "trained_on").first()


def was_trained_on(version: ThreatVersion, taxon: Taxon) -> bool:
    """A taxon that has since been merged into this one counts, as it does in the field test."""
    same = Taxon.with_merged.filter(Q(pk=taxon.pk) | Q(merged_into=taxon))
    return not set(same.values_list("pk", flat=True)).isdisjoint(version.trained_on)


def area_layers_offered() -> list[Layer]:
    """A world layer replaces those of its name, and of one name all must be of one kind."""
    taken = WorldLayer.objects.filter(in_use=True).values(lower=Lower("name"))
    layers = Layer.objects.alias(lower=Lower("name")).exclude(lower__in=taken)
    offered = list(layers.filter(in_use=True, is_mask=False).defer("gaps").order_by("pk"))
    kinds = {layer.name: layer.categorical for layer in reversed(offered)}
    return [layer for layer in offered if layer.categorical == kinds[layer.name]]


def calls_differing(version: ThreatVersion, other: ThreatVersion | None) -> int:
    same = {"taxon": OuterRef("taxon"), "threatened": OuterRef("threatened")}
    agreeing = Exists(Prediction.objects.filter(version=other, **same))
    return Prediction.objects.filter(~agreeing, version=version).count()


def assessments_found(search: str = "", reason: str = "") -> QuerySet[Assessment]:
    """Put those that need a manager's eye first."""
    found = Assessment.objects.select_related("taxon").filter(name__icontains=search)
    if reason:
        found = found.filter(reason="" if reason == "standing" else reason)
    doubtful = Q(reason__in=[Reason.AMBIGUOUS, Reason.HETEROTYPIC, Reason.CONFLICTING])
    return found.alias(doubtful=doubtful).order_by("-doubtful", "name", "-year", "pk")


def match_counts() -> dict[str, int]:
    counts = Assessment.objects.values_list("reason").annotate(Count("pk")).order_by("reason")
    return {reason or "standing": count for reason, count in counts}


def names_digest() -> str:
    """Return a value that changes whenever a name might match differently."""
    with connection.cursor() as cursor:
        cursor.execute(NAMES_DIGEST)
        return cursor.fetchone()[0]
