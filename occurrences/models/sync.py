from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from occurrences.models.area import StudyArea
from occurrences.models.taxon import Taxon


class Service(models.TextChoices):
    INATURALIST = "inaturalist", "iNaturalist"
    GBIF = "gbif", "GBIF"


class Sync(models.Model):
    """Which of one service's records an area follows, and how far it has come."""

    area = models.ForeignKey(StudyArea, models.CASCADE, related_name="+")
    service = models.CharField(max_length=20, choices=Service)
    taxa = models.ManyToManyField(Taxon, related_name="+")
    daily = models.BooleanField(default=False, help_text="It runs by itself every day.")
    manager = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )

    bookmarks = models.JSONField(default=dict, help_text="For each search that it makes.")
    due_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True, help_text="Its last complete run.")
    failure = models.TextField(blank=True, help_text="Why its last run stopped early.")
    remarks = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["area", "service"], name="one_sync_each")]

    def __str__(self) -> str:
        names = {"service": self.get_service_display(), "area": self.area}
        return _("%(service)s for %(area)s") % names

    def get_absolute_url(self) -> str:
        return reverse("sync", args=[self.pk])
