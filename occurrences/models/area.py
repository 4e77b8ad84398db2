from affine import Affine
from django.contrib.gis.db import models
from django.db.models.functions import Lower

from fieldfare.rasters.grid import Grid


class StudyArea(models.Model):
    """A boundary, and the one equal-area grid that its layers and maps share."""

    name = models.CharField(max_length=100)
    boundary = models.MultiPolygonField()
    cell_size = models.FloatField(help_text="In metres.")
    cells = models.BigIntegerField(help_text="How many cells touch the boundary.")
    crs = models.TextField()
    transform = models.JSONField()
    width = models.IntegerField()
    height = models.IntegerField()

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(Lower("name"), name="area_name_unique")]

    def __str__(self) -> str:
        return self.name

    @property
    def grid(self) -> Grid:
        return Grid(self.crs, Affine(*self.transform), self.width, self.height)


class Region(models.Model):
    area = models.ForeignKey(StudyArea, models.CASCADE, related_name="regions")
    name = models.TextField()
    boundary = models.MultiPolygonField()

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["area", "name"], name="region_name_unique")]

    def __str__(self) -> str:
        return self.name
