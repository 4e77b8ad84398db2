from django.db import models
from django.db.models import Q

from occurrences.models import StudyArea


class Layer(models.Model):
    """A raster on an area's grid. A replaced one stays, for the versions that were made with it."""

    area = models.ForeignKey(StudyArea, models.PROTECT, related_name="layers")
    name = models.TextField()
    categorical = models.BooleanField()
    in_use = models.BooleanField(default=True)
    file = models.TextField()
    source_name = models.TextField()
    source_sha256 = models.CharField(max_length=64)
    minimum = models.FloatField()
    maximum = models.FloatField()
    missing_share = models.FloatField(help_text="Of the area's cells.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(
                fields=["area", "name"], condition=Q(in_use=True), name="layer_name_unique"
            )
        ]

    def __str__(self) -> str:
        return self.name
