from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models

from occurrences.models.area import Region
from occurrences.models.taxon import Taxon


class Scope(models.Model):
    """What one expert reviews. An expert who has none covers everything."""

    expert = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True)
    taxa = models.ManyToManyField(Taxon, blank=True, related_name="scopes")
    groups = ArrayField(models.TextField(), blank=True, default=list)
    regions = models.ManyToManyField(Region, blank=True, related_name="scopes")
    # Stored, so that deleting a scope's last taxon or region cannot widen it to all of them.
    any_taxon = models.BooleanField(default=False)
    anywhere = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"scope of {self.expert}"
