from typing import Any

from django.dispatch import receiver

from models_app.versions import versions_hand_over
from occurrences.models import Taxon
from occurrences.signals import taxon_merged


@receiver(taxon_merged)
def follow_merge(source: Taxon, target: Taxon, **signal: Any) -> None:
    versions_hand_over(source=source, target=target)
