"""What every change to taxa shares: its locks, and what must follow from it."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.db import connection, transaction
from django.db.models import OuterRef, Subquery

from occurrences.locks import Lock
from occurrences.models import Observation, Taxon, TaxonRange
from occurrences.ranges.updating import ranges_mark_due
from occurrences.signals import observations_changed
from occurrences.taxa.sensitivity import sensitivity_spread


@contextmanager
def changing_taxa() -> Iterator[set[int]]:
    """Run a change whole or not at all. It adds to the set each taxon that gains reports."""
    with transaction.atomic():
        Lock.NAMES.hold()
        with connection.cursor() as cursor:
            # A report that committed unseen could miss being hidden or moved. Readers go on.
            cursor.execute(f"LOCK TABLE {Observation._meta.db_table} IN EXCLUSIVE MODE")
        before, touched = _coverage(), set[int]()
        described = _descriptions()
        yield touched
        relations_settle()
        regrouped = before ^ _coverage()
        touched.update(covered for _, covered in regrouped)
        ranges_mark_due({covering for covering, _ in regrouped if covering})
        descriptions_changed({pk for pk, *_ in _descriptions() - described})
        if touched:
            changed = Observation.objects.filter(taxon__in=touched)
            observations_changed.send(Observation, observations=changed)


def descriptions_changed(taxon_ids: Collection[int]) -> None:
    """A taxon's genus and group help to predict its threat, and predictions follow ranges."""
    ranged = TaxonRange.objects.filter(taxon__in=taxon_ids)
    ranges_mark_due(ranged.values_list("taxon", flat=True))


def relations_settle() -> None:
    """Let new species join their genus's group, and sensitivity reach all that it should."""
    for group in Taxon.objects.filter(whole_genus=True):
        species = Taxon.objects.filter(key__startswith=f"{group.key} ", members=None)
        group.members.add(*species.values_list("pk", flat=True))
    sensitivity_spread()


def _descriptions() -> set[tuple[int, str, str]]:
    return set(Taxon.objects.values_list("pk", "name", "group"))


def _coverage() -> set[tuple[int, int]]:
    species = Subquery(Taxon.objects.filter(key=OuterRef("species_key")).values("pk"))
    return {
        *Taxon.objects.exclude(species_key="").values_list(species, "pk"),
        *Taxon.members.through.objects.values_list("from_taxon", "to_taxon"),
    }
