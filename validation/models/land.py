from django.conf import settings
from django.contrib.gis.db import models
from django.urls import reverse


class Property(models.Model):
    """Land that somebody looks after. Nobody else sees it, not even a manager."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="properties")
    name = models.CharField(max_length=100)
    boundary = models.MultiPolygonField(spatial_index=False)

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("holding", args=["properties", self.pk])
