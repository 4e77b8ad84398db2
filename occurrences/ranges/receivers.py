from typing import Any

from django.dispatch import receiver

from occurrences.ranges.updating import ranges_follow
from occurrences.signals import observations_changed


@receiver(observations_changed)
def follow_observations(**signal: Any) -> None:
    ranges_follow()
