from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from fieldfare.field_test.criteria import Outcome, Verdict
from models_app.models import ModelVersion
from occurrences.models import Observation
from validation.sentence import verdict_sentence

EXCLUSION_LABELS = {
    Outcome.UNVERIFIED: _("not verified"),
    Outcome.NOT_FOUND: _("searches that found nothing"),
    Outcome.NO_HARM: _("sightings with no harm done"),
    Outcome.NOT_WILD: _("planted or captive"),
    Outcome.BEFORE_CUTOFF: _("not later than the cut-off"),
    Outcome.IMPRECISE: _("position not precise enough"),
    Outcome.FLAGGED: _("flagged by cleaning"),
    Outcome.DUPLICATE: _("repeats of a counted report"),
    Outcome.GUIDED: _("made where the map suggested"),
    Outcome.OFF_MAP: _("where the map predicts nothing"),
}
VERDICT_LABELS = {
    Verdict.BELOW_TARGET: _("Below target"),
    Verdict.INCONCLUSIVE: _("Not settled"),
    Verdict.SUPPORTED: _("Supported"),
    Verdict.TOO_FEW: _("Too few reports"),
}


class Score(models.Model):
    """One report against one version."""

    pk = models.CompositePrimaryKey("version", "observation")
    # Scores are derived and written in bulk, where checked keys would double the time.
    version = models.ForeignKey(
        ModelVersion, models.CASCADE, related_name="scores", db_index=False, db_constraint=False
    )
    observation = models.ForeignKey(
        Observation, models.CASCADE, related_name="scores", db_constraint=False
    )
    outcome = models.CharField(max_length=13, choices=[(o.value, o.value) for o in Outcome])
    cell = models.BigIntegerField()
    site = models.BigIntegerField()
    on_map = models.BooleanField()
    suitable = models.BooleanField()
    unknown_error = models.BooleanField()

    def __str__(self) -> str:
        return f"{self.observation}: {self.outcome}"


class AccuracyReport(models.Model):
    """A version's figures, rewritten with its scores so that no page has to add them up."""

    version = models.OneToOneField(
        ModelVersion, models.CASCADE, primary_key=True, related_name="accuracy"
    )
    figures = models.JSONField()

    def __str__(self) -> str:
        return f"accuracy of {self.version}"

    def as_json(self) -> dict[str, Any]:
        version, figures = self.version, self.figures
        return {
            "taxon": version.taxon.name,
            "kind": version.kind,
            "version": version.number,
            **figures,
        }

    @property
    def falls_short(self) -> bool:
        figures = self.figures
        is_low = figures["p_value"] is not None and figures["rate"] < figures["target"]
        return is_low or figures["verdict"] == Verdict.BELOW_TARGET

    @property
    def is_significantly_low(self) -> bool:
        return (
            self.falls_short
            and self.figures["p_value"] < self.figures["alpha"]
            and (self.figures["rate"] < self.figures["target"])
        )

    @property
    def verdict_label(self) -> str:
        return str(VERDICT_LABELS[self.figures["verdict"]])

    @property
    def todays_label(self) -> str:
        """For a frozen report's figures, which hold those under that day's terms."""
        return str(VERDICT_LABELS[self.figures["today"]["verdict"]])

    @property
    def sentence(self) -> str:
        return verdict_sentence(self.figures, falls_short=self.falls_short)

    @property
    def exclusions(self) -> list[tuple[str, int]]:
        excluded = self.figures["excluded"]
        return [
            (str(text), excluded[key]) for key, text in EXCLUSION_LABELS.items() if key in excluded
        ]

    @property
    def excluded_total(self) -> int:
        return sum(self.figures["excluded"].values())
