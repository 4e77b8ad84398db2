from django.db import models

from occurrences.models.observation import Observation
from occurrences.models.taxon import Taxon


class CleanedTaxon(models.Model):
    """The last check of a taxon's reports. It holds only while their fingerprint is the same."""

    taxon = models.OneToOneField(Taxon, models.CASCADE, primary_key=True, related_name="+")
    fingerprint = models.TextField()
    reports = models.IntegerField()
    counts = models.JSONField(help_text="How many reports, for each set of flags.")

    def __str__(self) -> str:
        return f"check of taxon {self.pk}"


class CleaningFlags(models.Model):
    """The flags of a report that has any. Read them through `occurrences.cleaning.results`."""

    # A million are written at once, and a check that outlives its report is never shown.
    observation = models.OneToOneField(
        Observation,
        models.DO_NOTHING,
        primary_key=True,
        db_constraint=False,
        related_name="cleaning",
    )
    taxon = models.ForeignKey(Taxon, models.DO_NOTHING, "+", db_constraint=False)
    flags = models.IntegerField()

    def __str__(self) -> str:
        return f"flags of report {self.pk}"


class Institution(models.Model):
    """A herbarium, museum, zoo or garden."""

    longitude = models.FloatField()
    latitude = models.FloatField()

    def __str__(self) -> str:
        return f"institution {self.pk}"


class NativeRange(models.Model):
    key = models.TextField(unique=True, help_text="Of the name that the file gave.")
    boundary = models.BinaryField(help_text="As well-known binary.")

    def __str__(self) -> str:
        return self.key
