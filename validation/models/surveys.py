from django.conf import settings
from django.contrib.gis.db import models
from django.urls import reverse
from django.utils.translation import gettext

from models_app.models import Layer, ModelVersion
from occurrences.models import Observation


class Plan(models.Model):
    """Sites at which to search for a version's taxon."""

    version = models.ForeignKey(ModelVersion, models.PROTECT, related_name="plans")
    design = models.JSONField()
    access = models.ForeignKey(Layer, models.PROTECT, null=True, related_name="+")
    radius_m = models.IntegerField(help_text="A report this near to a site is made at it.")
    secret = models.BooleanField(help_text="It was made from a sensitive taxon's full map.")
    opened_on = models.DateField()
    closed_on = models.DateField(null=True)
    created_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )

    def __str__(self) -> str:
        names = {"number": self.pk, "taxon": self.version.taxon}
        return gettext("Plan %(number)s: %(taxon)s") % names

    def get_absolute_url(self) -> str:
        return reverse("plan", args=[self.pk])


class Site(models.Model):
    plan = models.ForeignKey(Plan, models.CASCADE, related_name="sites")
    number = models.IntegerField()
    point = models.PointField()
    random = models.BooleanField(help_text="Only managers may learn this.")

    class Meta:
        ordering = ["plan_id", "number"]

    def __str__(self) -> str:
        return f"{self.plan_id}-{self.number}"


class Visit(models.Model):
    """A report that was made at a site while its plan was open."""

    pk = models.CompositePrimaryKey("site", "observation")
    site = models.ForeignKey(Site, models.CASCADE, related_name="visits", db_index=False)
    observation = models.ForeignKey(Observation, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"{self.observation} at {self.site}"


class Guidance(models.Model):
    """A report whose `prompt` a plan set, and so may take back."""

    observation = models.OneToOneField(
        Observation, models.CASCADE, primary_key=True, related_name="+"
    )

    def __str__(self) -> str:
        return f"a plan guided {self.observation}"
