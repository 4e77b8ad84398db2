from pathlib import Path

from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from jobs.files import local_path
from models_app.models.version import ModelVersion
from occurrences.models import StudyArea


class Scenario(models.Model):
    """Rasters on an area's grid that stand in for its layers of the same names."""

    area = models.ForeignKey(StudyArea, models.PROTECT, related_name="scenarios")
    name = models.CharField(max_length=100)
    layers = models.JSONField(help_text="The name, file, source and kind of each.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint("area", Lower("name"), name="scenario_name_unique")]

    def __str__(self) -> str:
        return self.name

    @property
    def layer_names(self) -> list[str]:
        return [layer["name"] for layer in self.layers]


class AnalysisKind(models.TextChoices):
    DISAGREEMENT = "disagreement", _("Disagreement")
    NOVELTY = "novelty", _("Novel conditions")
    TRANSFER = "transfer", _("Projection")
    RICHNESS = "richness", _("Richness")
    COMPARISON = "comparison", _("Comparison")
    REGRESSION = "regression", _("Performance")


class Analysis(models.Model):
    """Rasters and figures that were derived from versions. Later versions do not change them."""

    area = models.ForeignKey(StudyArea, models.PROTECT, related_name="analyses")
    kind = models.CharField(max_length=12, choices=AnalysisKind)
    title = models.TextField()
    versions = models.ManyToManyField(ModelVersion, related_name="analyses")
    figures = models.JSONField()
    folder = models.TextField()
    rasters = models.JSONField(help_text="Their names.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]
        verbose_name_plural = "analyses"

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("analysis", args=[self.pk])

    @property
    def warnings(self) -> list[str]:
        return self.figures.get("warnings", [])

    def raster(self, name: str) -> Path:
        return local_path(f"{self.folder}/{name}.tif")
