from django.db import models
from django.utils.translation import gettext_lazy as _

from occurrences.models import Taxon
from occurrences.ranges.causes import change_sentence
from threats.models.version import ThreatVersion

CALLS = {True: _("likely threatened"), False: _("likely not threatened"), None: _("not covered")}


class Prediction(models.Model):
    """One version's word on one taxon, replaced whole. A taxon with none is not covered."""

    version = models.ForeignKey(ThreatVersion, models.CASCADE, related_name="+", db_index=False)
    taxon = models.ForeignKey(Taxon, models.CASCADE, related_name="threat_predictions")
    probability = models.FloatField()
    threatened = models.BooleanField()
    uncertain = models.BooleanField()
    missing = models.TextField(blank=True, help_text="The predictors that were imputed.")
    # These two can give a place away.
    predictors = models.JSONField(null=True, help_text="Dropped when the version retires.")
    explanation = models.JSONField(null=True, help_text="Kept when it is first asked for.")

    is_derived = True

    class Meta:
        constraints = [models.UniqueConstraint(fields=["version", "taxon"], name="one_prediction")]

    def __str__(self) -> str:
        return f"prediction for taxon {self.taxon_id}"


class DuePrediction(models.Model):
    """A change to a taxon's records that its predictions have yet to take in."""

    taxon_id = models.BigIntegerField(db_index=True)
    report_id = models.BigIntegerField(null=True, help_text="If the change was to one report.")

    def __str__(self) -> str:
        return f"change to taxon {self.taxon_id}"


class PredictionChange(models.Model):
    """Reports turned the current version's call."""

    taxon = models.ForeignKey(Taxon, models.CASCADE, related_name="+")
    before = models.BooleanField()
    after = models.BooleanField(null=True, help_text="Null if it is no longer covered.")
    report_id = models.BigIntegerField(null=True, help_text="If one report did it.")
    created_at = models.DateTimeField(auto_now_add=True)

    is_derived = True

    def __str__(self) -> str:
        return change_sentence(self.taxon, CALLS[self.before], CALLS[self.after], self.report_id)
