"""Telling managers that reports have turned a prediction."""

from collections.abc import Mapping

from django.utils.translation import gettext as _

from occurrences.models import Taxon
from occurrences.ranges.causes import Causes, sole_cause
from occurrences.ranges.notices import taxa_announce
from threats.models import PredictionChange


def changes_announce(before: Mapping[int, bool], after: Mapping[int, bool], causes: Causes) -> None:
    """A first prediction is no news, nor is that of an invasive taxon."""
    turned = [pk for pk in before if before[pk] != after.get(pk)]
    changes = PredictionChange.objects.bulk_create(
        PredictionChange(
            taxon=taxon,
            before=before[taxon.pk],
            after=after.get(taxon.pk),
            report_id=sole_cause(causes[taxon.pk]),
        )
        for taxon in Taxon.objects.filter(pk__in=turned, invasive=False).only("name")
    )
    sentences = {change.taxon_id: str(change) for change in changes}
    taxa_announce(_("Preliminary extinction risk:"), sentences, one="threat", many="threat_changes")
