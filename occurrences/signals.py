from typing import Any

from django.db.models import OuterRef, QuerySet, Subquery
from django.dispatch import Signal, receiver

from occurrences.models import Observation, Taxon

# Sent inside the transaction that made the change, with `observations`, a query set.
observations_changed = Signal()
# Sent inside the transaction, with the taxa `source` and `target`, once the reports have moved.
taxon_merged = Signal()


@receiver(observations_changed)
def catch_up_with_taxa(observations: QuerySet[Observation], **signal: Any) -> None:
    """Mend reports whose taxon was merged or marked sensitive while they were on their way."""
    merged = Taxon.with_merged.filter(merged_into__isnull=False)
    successor = Subquery(merged.filter(pk=OuterRef("taxon")).values("merged_into"))
    observations.filter(taxon__in=merged).update(taxon=successor)
    sensitive = Taxon.objects.filter(sensitive=True)
    observations.filter(taxon__in=sensitive, sensitive=False).update(sensitive=True)
