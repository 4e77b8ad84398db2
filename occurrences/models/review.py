from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from occurrences.models.observation import Observation


class Decision(models.TextChoices):
    VERIFIED = "verified", _("Verified")
    REJECTED = "rejected", _("Not accepted")


class Review(models.Model):
    """An expert's decision on one revision of a report. The database refuses to change one."""

    observation = models.ForeignKey(Observation, models.PROTECT, related_name="reviews")
    revision = models.IntegerField()
    reviewer = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    decision = models.CharField(max_length=10, choices=Decision)
    comment = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.observation}: {self.decision}"
