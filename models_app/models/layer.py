from django.db import models
from django.db.models import Q
from django.urls import reverse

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
    missing_cells = models.BigIntegerField(default=0)
    gaps = models.BinaryField(default=b"", help_text="A bit for each sampled cell with no value.")
    sampled_cells = models.IntegerField(default=0)
    classes = models.JSONField(default=list)
    is_mask = models.BooleanField(default=False, help_text="It is 1, or has no value.")
    made_from = models.ManyToManyField("self", symmetrical=False, related_name="derived")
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

    def get_absolute_url(self) -> str:
        return reverse("layer", args=[self.pk])

    @property
    def range_labels(self) -> tuple[str, ...]:
        ends = self.minimum, self.maximum
        return tuple(f"{end:,.0f}" if abs(end) >= 1000 else f"{end:.4g}" for end in ends)
