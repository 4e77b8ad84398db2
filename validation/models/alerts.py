from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext

from models_app.models import Kind, ModelVersion
from occurrences.models import Observation, Region, StudyArea, Taxon
from validation.models.accuracy import VERDICT_LABELS


class Arrival(models.Model):
    """Verified finds that no alert has looked at yet. One row holds a whole import."""

    reports = ArrayField(models.BigIntegerField())

    def __str__(self) -> str:
        return f"arrival {self.pk}"


class AlertKind(models.TextChoices):
    FIRST = "first_in_region"
    OUTSIDE = "outside_habitat"
    VERDICT = "verdict"


class Alert(models.Model):
    """Something that managers are told once."""

    kind = models.CharField(max_length=15, choices=AlertKind)
    area = models.ForeignKey(StudyArea, models.CASCADE, related_name="+")
    taxon = models.ForeignKey(Taxon, models.CASCADE, related_name="+")
    observation = models.ForeignKey(Observation, models.CASCADE, null=True, related_name="+")
    region = models.ForeignKey(Region, models.CASCADE, null=True, related_name="+")
    version = models.ForeignKey(ModelVersion, models.CASCADE, null=True, related_name="+")
    verdict = models.CharField(max_length=20, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    sent = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["id"], condition=Q(sent=False), name="alert_unsent")]

    def __str__(self) -> str:
        """It goes out by e-mail, so it names no region for a hidden report."""
        names = {"taxon": self.taxon.label, "area": self.area, "region": self.region}
        if self.kind == AlertKind.VERDICT:
            names["verdict"] = VERDICT_LABELS[self.verdict]  # type: ignore[index]
            text = gettext("The verdict on the map of %(taxon)s in %(area)s is now: %(verdict)s.")
            if self.version and self.version.kind == Kind.RISK:
                text = gettext("The risk map of %(taxon)s in %(area)s is now: %(verdict)s.")
        elif self.kind == AlertKind.OUTSIDE:
            text = gettext("%(taxon)s was verified outside its suitable habitat in %(area)s.")
        elif self.observation and self.observation.hidden:
            text = gettext("First verified report of %(taxon)s in a region of %(area)s.")
        else:
            text = gettext("First verified report of %(taxon)s in %(region)s.")
        return text % names

    def get_absolute_url(self) -> str:
        if self.observation_id:
            return reverse("report", args=[self.observation_id])
        return reverse("version", args=[self.version_id])
