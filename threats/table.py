"""The table of taxa that pages, the API and the downloads share."""

from typing import Any

import django_filters
from django.db.models import Count, F, FilteredRelation, Q, QuerySet
from django.db.models.functions import Round
from django.utils.translation import gettext_lazy as _

from fieldfare.threat.categories import EXTINCT, LABELLED
from occurrences.models import Taxon
from threats.models import ThreatVersion

CAVEAT = _("Preliminary: a model's prediction, never a Red List assessment.")
# More would let the public watch small changes in a hidden range.
DECIMALS = 2
CALLS = {
    "threatened": (_("Likely threatened"), Q(threatened=True)),
    "not_threatened": (_("Likely not threatened"), Q(threatened=False)),
    "uncertain": (_("Uncertain"), Q(uncertain=True)),
    "not_covered": (_("Not covered"), Q(probability__isnull=True)),
}
LIKELIEST_FIRST = (F("probability").desc(nulls_last=True), "name")


def predictable_taxa() -> QuerySet[Taxon]:
    """A modelling group is no taxon to assess."""
    return Taxon.objects.filter(members=None)


def threat_table(version: ThreatVersion | None) -> QuerySet[Any]:
    """Return every taxon with its prediction and its standing assessment, where it has them."""
    own = Q(threat_predictions__version=version.pk if version else 0)
    return (
        predictable_taxa()
        .annotate(
            predicted=FilteredRelation("threat_predictions", condition=own),
            assessed=FilteredRelation("assessments", condition=Q(assessments__reason="")),
        )
        .annotate(
            probability=Round("predicted__probability", DECIMALS),
            threatened=F("predicted__threatened"),
            uncertain=F("predicted__uncertain"),
            category=F("assessed__category"),
            criteria=F("assessed__criteria"),
            year=F("assessed__year"),
            assessed_as=F("assessed__name"),
            assessment_id=F("assessed__assessment_id"),
        )
        .order_by(*LIKELIEST_FIRST)
    )


def priorities(version: ThreatVersion | None) -> QuerySet[Any]:
    """Rank the covered taxa that need an assessment. An invader's range here says nothing."""
    waiting = Q(category__isnull=True) | ~Q(category__in=LABELLED + EXTINCT)
    taxa = threat_table(version).filter(waiting, probability__isnull=False, invasive=False)
    return taxa.order_by("-predicted__probability", "name")


def call_counts(version: ThreatVersion) -> dict[str, int]:
    counts = {f"{name}_taxa": Count("pk", filter=test) for name, (_label, test) in CALLS.items()}
    return threat_table(version).aggregate(all_taxa=Count("pk"), **counts)


class ThreatFilter(django_filters.FilterSet):
    search = django_filters.CharFilter(label=_("Name"), method="matching", max_length=100)
    prediction = django_filters.ChoiceFilter(
        label=_("Prediction"),
        choices=[(name, label) for name, (label, _test) in CALLS.items()],
        empty_label=_("Any"),
        method="called",
    )

    def matching(self, taxa: QuerySet[Taxon], field: str, text: str) -> QuerySet[Taxon]:
        return taxa.filter(Q(name__icontains=text) | Q(common_name__icontains=text))

    def called(self, taxa: QuerySet[Taxon], field: str, call: str) -> QuerySet[Taxon]:
        return taxa.filter(CALLS[call][1])
