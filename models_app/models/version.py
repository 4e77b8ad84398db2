from pathlib import Path

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from fieldfare.field_test.criteria import Criteria
from jobs.files import local_path
from models_app.kinds import WORDS, Kind, Words
from models_app.models.layer import Layer
from occurrences.models import Observation, StudyArea, Taxon

RASTERS = ("suitability", "votes", "suitable")


class State(models.TextChoices):
    CANDIDATE = "candidate", _("Candidate")
    CURRENT = "current", _("Current")
    RETIRED = "retired", _("Retired")


class ModelVersion(models.Model):
    """One trained map. The database refuses any change to what it is, and allows only its state."""

    area = models.ForeignKey(StudyArea, models.PROTECT, related_name="versions")
    taxon = models.ForeignKey(Taxon, models.PROTECT, related_name="versions")
    kind = models.CharField(max_length=12, choices=Kind, default=Kind.SUITABILITY)
    number = models.IntegerField(help_text="Across kinds, so that it alone names a version.")
    state = models.CharField(max_length=10, choices=State)
    created_at = models.DateTimeField(auto_now_add=True)
    created_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )

    cutoff = models.DateField()
    settings = models.JSONField(help_text="Empty for a map that another program made.")
    clean_level = models.CharField(
        max_length=2, blank=True, help_text="The cleaning level, if any."
    )
    layers = models.ManyToManyField(Layer, related_name="versions")
    inputs_sha256 = models.CharField(
        max_length=64, help_text="Of its reports, layers and settings."
    )
    folder = models.TextField(help_text="Its fitted members, training rows and rasters.")
    summary = models.JSONField(help_text="What training found.")

    mapped_km2 = models.FloatField()
    suitable_share = models.FloatField()
    test_criteria = models.JSONField()
    max_error_m = models.FloatField()
    site_side_m = models.FloatField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["area", "taxon", "number"], name="version_number_unique"
            ),
            models.UniqueConstraint(
                fields=["area", "taxon", "kind"],
                condition=Q(state="current"),
                name="one_current_version",
            ),
        ]

    def __str__(self) -> str:
        names = {"taxon": self.taxon, "number": self.number}
        if self.kind == Kind.RISK:
            return gettext("%(taxon)s, risk map, version %(number)s") % names
        return gettext("%(taxon)s, version %(number)s") % names

    def get_absolute_url(self) -> str:
        return reverse("version", args=[self.pk])

    @property
    def criteria(self) -> Criteria:
        return Criteria(**self.test_criteria)

    @property
    def words(self) -> Words:
        return WORDS[self.kind]

    @property
    def is_imported(self) -> bool:
        return not self.settings

    @property
    def rasters(self) -> tuple[str, ...]:
        """A map that another program made has no members, and so no votes."""
        return tuple(name for name in RASTERS if name != "votes" or not self.is_imported)

    def raster(self, name: str) -> Path:
        return local_path(f"{self.folder}/{name}.tif")

    def lineage(self) -> models.QuerySet[ModelVersion]:
        """Return every version of this map, this one included, and those that a merge led to."""
        taxa = [self.taxon, self.taxon.merged_into or self.taxon]
        return ModelVersion.objects.filter(area=self.area, taxon__in=taxa, kind=self.kind)


class TrainingReport(models.Model):
    """A report that trained a version, and so can never test it."""

    pk = models.CompositePrimaryKey("version", "observation")
    version = models.ForeignKey(
        ModelVersion, models.CASCADE, related_name="training_reports", db_index=False
    )
    # The version's history must outlive a report that is deleted.
    observation = models.ForeignKey(
        Observation, models.DO_NOTHING, related_name="+", db_constraint=False, db_index=False
    )

    def __str__(self) -> str:
        return f"{self.observation} trained {self.version}"


class Promotion(models.Model):
    """Who made a version current, and when."""

    version = models.ForeignKey(ModelVersion, models.PROTECT, related_name="promotions")
    replaced = models.ForeignKey(ModelVersion, models.PROTECT, related_name="+")
    promoted_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.version} replaced version {self.replaced.number}"
