"""What retraining stores."""

from datetime import date
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from fieldfare.errors import InputError
from jobs.files import local_path
from models_app.models import Kind, ModelVersion, Promotion
from occurrences.models import StudyArea

MOST_YEARS = 50
POLICY_FIELDS = ("when_short", "every_months", "new_reports", "promote", "largest_percent")


class RetrainingPolicy(models.Model):
    """What the site does unasked in one area. All of it is off until a manager turns it on."""

    area = models.OneToOneField(StudyArea, models.CASCADE, primary_key=True, related_name="+")
    when_short = models.BooleanField(_("retrain a map when it falls short"), default=False)
    every_months = models.IntegerField(
        _("retrain every so many months"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(120)],
    )
    new_reports = models.IntegerField(
        _("retrain after so many new reports"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1)],
    )
    promote = models.BooleanField(_("promote a candidate that proves better"), default=False)
    largest_percent = models.IntegerField(
        _("largest suitable area to promote, in percent"),
        default=50,
        validators=[MinValueValidator(1), MaxValueValidator(100)],
    )
    set_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")

    class Meta:
        verbose_name_plural = "retraining policies"

    def __str__(self) -> str:
        return f"retraining policy of {self.area}"

    def as_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in POLICY_FIELDS}


class Trigger(models.TextChoices):
    SHORT = "short", _("it fell short")
    REPORTS = "reports", _("enough new reports had come")
    SCHEDULE = "schedule", _("it was due")


class Attempt(models.Model):
    """A policy's try at retraining a version. It is stored first, so a failure is not repeated."""

    version = models.ForeignKey(ModelVersion, models.CASCADE, related_name="attempts")
    trigger = models.CharField(max_length=8, choices=Trigger)
    reports = models.IntegerField(help_text="How many had tested the version by then.")
    candidate = models.OneToOneField(
        ModelVersion, models.CASCADE, null=True, related_name="made_by_policy"
    )
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"retraining of {self.version}"


class Comparison(models.Model):
    """What is worked out once about a version and the one that it would replace."""

    version = models.ForeignKey(ModelVersion, models.CASCADE, related_name="comparisons")
    against = models.ForeignKey(ModelVersion, models.CASCADE, related_name="+")
    folder = models.TextField(help_text="Holds the map of what changed.")
    change = models.JSONField(help_text="The area gained, lost and kept.")
    equal_area_above = models.FloatField(
        null=True, help_text="The suitability above which it is no larger. Empty if it never is."
    )
    trial = models.JSONField(help_text="Its figures, or the reason that there is none.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["version", "against"], name="compared_once")]

    def __str__(self) -> str:
        return f"{self.version} against version {self.against.number}"

    @classmethod
    def between(cls, version: ModelVersion, against: ModelVersion) -> Comparison | None:
        return cls.objects.filter(version=version, against=against).first()

    @property
    def raster(self) -> Path:
        return local_path(f"{self.folder}/change.tif")


class AutomaticPromotion(models.Model):
    promotion = models.OneToOneField(
        Promotion, models.CASCADE, primary_key=True, related_name="automatic"
    )
    evidence = models.JSONField()

    def __str__(self) -> str:
        return str(self.promotion)


class Backtest(models.Model):
    area = models.ForeignKey(StudyArea, models.CASCADE, related_name="backtests")
    kind = models.CharField(max_length=12, choices=Kind)
    first_year = models.IntegerField(help_text="The first map is trained to the end of it.")
    last_year = models.IntegerField(help_text="The last map is trained to the end of it.")
    figures = models.JSONField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        years = {"first": self.first_year, "last": self.last_year}
        if self.kind == Kind.RISK:
            return gettext("Backtest of risk maps, %(first)s to %(last)s") % years
        return gettext("Backtest, %(first)s to %(last)s") % years

    def get_absolute_url(self) -> str:
        return reverse("backtest", args=[self.pk])

    def as_json(self) -> dict[str, Any]:
        span = {"first_year": self.first_year, "last_year": self.last_year}
        return {"id": self.pk, "kind": self.kind, **span, **self.figures}


def require_years(first: int, last: int, *, today: date) -> None:
    if last >= today.year:
        raise InputError(
            gettext("The last year must be over, so %(year)s at the latest.")
            % {"year": today.year - 1}
        )
    if not max(1800, last - MOST_YEARS + 1) <= first <= last:
        raise InputError(
            gettext("Give 1 to %(most)s years since 1800, the earlier one first.")
            % {"most": MOST_YEARS}
        )
