"""Automatic doubts about a report, which order the review queue."""

from dataclasses import dataclass

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from occurrences.models.observation import Observation


class FlagKind(models.TextChoices):
    FIRST_IN_REGION = "first_in_region", _("First in its region")
    FAR = "far", _("Far from the known range")
    OUT_OF_SEASON = "out_of_season", _("Out of season")
    DUPLICATE = "duplicate", _("Likely duplicate")
    POOR_ACCURACY = "poor_accuracy", _("Poor accuracy")


REASONS = {
    FlagKind.FIRST_IN_REGION: _("%(region)s has no verified report of this species."),
    FlagKind.FAR: _("The nearest verified report is about %(km)s km away."),
    FlagKind.OUT_OF_SEASON: _(
        "%(near)s of %(dated)s verified reports fall in this month or one next to it."
    ),
    FlagKind.DUPLICATE: _("Report %(report)s has the same species, day and place."),
    FlagKind.POOR_ACCURACY: _("The place may be wrong by %(metres)s m."),
}


@dataclass(frozen=True)
class Flag:
    kind: str
    label: str
    reason: str


class Screening(models.Model):
    """What the automatic checks found in a report that is waiting for review."""

    observation = models.OneToOneField(Observation, models.CASCADE, primary_key=True)
    findings = models.JSONField(help_text="For each kind of flag, the values in its reason.")
    rank = models.SmallIntegerField(help_text="The queue starts with the highest.")
    stale = models.BooleanField(default=False, help_text="More of its taxon has been verified.")

    class Meta:
        indexes = [
            models.Index(
                fields=["-rank", "observation"], condition=Q(rank__gt=0), name="queue_order"
            )
        ]

    def __str__(self) -> str:
        return f"screening of report {self.pk}"

    @property
    def flags(self) -> list[Flag]:
        found = (kind for kind in FlagKind if kind in self.findings)
        return [Flag(kind, str(kind.label), REASONS[kind] % self.findings[kind]) for kind in found]
