from typing import Any

from django.dispatch import receiver

from occurrences.models import Taxon
from occurrences.ranges.signals import RangeChange, ranges_changed
from occurrences.signals import taxon_merged
from threats.following import changes_note
from threats.models import Assessment


@receiver(ranges_changed)
def follow_ranges(changes: list[RangeChange], **signal: Any) -> None:
    changes_note(changes)


@receiver(taxon_merged)
def follow_merge(source: Taxon, target: Taxon, **signal: Any) -> None:
    if Assessment.objects.filter(taxon=source).exists():
        from threats.matching import assessments_follow_merge

        assessments_follow_merge(source, target)
