from django.conf import settings
from django.contrib.postgres.functions import RandomUUID
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from fieldfare.ranges.criterion_b import NOT_THREATENED
from occurrences.models.observation import Observation
from occurrences.models.taxon import Taxon

THIS_TRANSACTION = models.Func(function="txid_current", output_field=models.BigIntegerField())


class Category(models.TextChoices):
    CR = "CR", _("Critically Endangered")
    EN = "EN", _("Endangered")
    VU = "VU", _("Vulnerable")
    LC_OR_NT = NOT_THREATENED, _("Least Concern or Near Threatened")


class FullRanges(models.Manager["TaxonRange"]):
    def get_queryset(self) -> models.QuerySet[TaxonRange]:
        return super().get_queryset().filter(public=False)


class TaxonRange(models.Model):
    """A taxon's range, replaced whole at each change. Show only what `ranges_for` gives.

    Its public twin is made from the open reports alone, since even an area gives a place away.
    """

    taxon = models.ForeignKey(Taxon, models.CASCADE, related_name="+", db_index=False)
    public = models.BooleanField()
    records = models.IntegerField()
    withheld = models.IntegerField(help_text="Obscured reports that a public range leaves out.")
    places = models.IntegerField()
    eoo_km2 = models.FloatField()
    aoo_km2 = models.FloatField()
    locations = models.IntegerField()
    subpopulations = models.IntegerField()
    category = models.TextField(choices=Category, blank=True, help_text="Empty if any is withheld.")
    criteria = models.TextField(blank=True)
    beyond_hemisphere = models.BooleanField()
    latitude_span = models.FloatField()
    longitude_span = models.FloatField()
    greatest_distance_km = models.FloatField()
    centroid_longitude = models.FloatField()
    centroid_latitude = models.FloatField()
    drawing = models.JSONField(null=True, help_text="Its shape, kept when it is first asked for.")
    squares = models.JSONField(null=True, help_text="Where it occurs, kept in the same way.")

    objects = FullRanges()
    with_public = models.Manager()  # noqa: DJ012

    class Meta:
        constraints = [models.UniqueConstraint(fields=["taxon", "public"], name="one_range_each")]

    def __str__(self) -> str:
        return f"range of taxon {self.taxon_id}"

    def get_absolute_url(self) -> str:
        return reverse("range", args=[self.taxon_id])


class RangeExclusion(models.Model):
    """An expert's choice to leave a report out of its range, until the report is revised."""

    observation = models.OneToOneField(
        Observation, models.CASCADE, primary_key=True, related_name="range_exclusion"
    )
    revision = models.IntegerField()
    expert = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    reason = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"exclusion of report {self.pk}"


class DueRange(models.Model):
    """A change that a taxon's range has yet to take in.

    Triggers on the reports add these rows, since only they see the taxon that a report has left.
    """

    id = models.UUIDField(primary_key=True, db_default=RandomUUID())
    taxon_id = models.BigIntegerField()
    report_id = models.BigIntegerField(null=True, help_text="If the change was to one report.")
    transaction = models.BigIntegerField(db_default=THIS_TRANSACTION)

    def __str__(self) -> str:
        return f"change to taxon {self.taxon_id}"
