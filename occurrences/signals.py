from typing import Any

from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.dispatch import Signal, receiver

from occurrences.models import Observation, Taxon
from occurrences.models.observation import public_cell_centre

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
    _hide_outings(observations)


def _hide_outings(changed: QuerySet[Observation]) -> None:
    """Hide what an observer saw on the day and in the cell of a sensitive find: it marks the walk.

    Only public values decide, so a report that becomes hidden tells a watcher nothing.
    """
    outings = changed.filter(observer__isnull=False).order_by()
    theirs = Observation.objects.filter(
        observer__in=outings.values("observer"), first_day__in=outings.values("first_day")
    ).annotate(cell=public_cell_centre())
    finds = Observation.objects.filter(
        taxon__sensitive=True,
        observer=OuterRef("observer"),
        first_day=OuterRef("first_day"),
        public_point__same_as=OuterRef("cell"),
    )
    theirs.filter(Exists(finds), sensitive=False).update(sensitive=True)
