from django.db import models
from django.urls import reverse

from occurrences.models.observation import Observation


class Photo(models.Model):
    """A photo of a report. The original, with its metadata, is never stored."""

    observation = models.ForeignKey(Observation, models.PROTECT, related_name="photos")
    folder = models.TextField(help_text="In the site's storage.")
    digest = models.CharField(max_length=64, help_text="SHA-256 of the stored image.")
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()
    hidden = models.BooleanField(db_default=False, help_text="A manager has hidden it.")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"photo {self.pk}"

    @property
    def image_name(self) -> str:
        return f"{self.folder}/image.jpg"

    @property
    def thumbnail_name(self) -> str:
        return f"{self.folder}/thumbnail.jpg"

    @property
    def url(self) -> str:
        return reverse("photo", args=[self.pk])

    @property
    def thumbnail_url(self) -> str:
        return reverse("photo_thumbnail", args=[self.pk])
