from dataclasses import dataclass

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from fieldfare.field_test.criteria import Criteria
from occurrences.models import StudyArea, Taxon


class Terms(models.Model):
    """What a manager asks of an area's new maps, or a taxon's. An empty value is inherited."""

    area = models.ForeignKey(StudyArea, models.CASCADE, related_name="terms")
    taxon = models.ForeignKey(Taxon, models.CASCADE, null=True, blank=True, related_name="+")
    target = models.FloatField(
        _("target rate"),
        null=True,
        blank=True,
        validators=[MinValueValidator(0.05), MaxValueValidator(0.99)],
    )
    alpha = models.FloatField(
        _("significance level"),
        null=True,
        blank=True,
        validators=[MinValueValidator(0.0001), MaxValueValidator(0.25)],
    )
    minimum_reports = models.IntegerField(
        _("fewest reports for a test"), null=True, blank=True, validators=[MinValueValidator(1)]
    )
    max_error_m = models.FloatField(
        _("largest position error, in metres"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(100_000)],
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["area", "taxon"], nulls_distinct=False, name="terms_given_once"
            )
        ]

    def __str__(self) -> str:
        return f"terms of {self.taxon or self.area}"


@dataclass(frozen=True)
class TermsInForce:
    criteria: Criteria
    max_error_m: float


def terms_in_force(area: StudyArea, taxon: Taxon) -> TermsInForce:
    """Take each value from the taxon's terms, else the area's, else the default."""
    rows = Terms.objects.filter(models.Q(taxon=taxon) | models.Q(taxon=None), area=area)
    general_first = rows.order_by(models.F("taxon_id").asc(nulls_first=True))
    chosen = {
        name: value
        for row in general_first.values("target", "alpha", "minimum_reports", "max_error_m")
        for name, value in row.items()
        if value is not None
    }
    max_error_m = chosen.pop("max_error_m", area.cell_size)
    return TermsInForce(Criteria(**chosen), max_error_m)  # type: ignore[arg-type]
