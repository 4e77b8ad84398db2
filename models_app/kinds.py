"""The two kinds of map. They share all their code, and differ in words and colours."""

from dataclasses import dataclass

from django.db import models
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from fieldfare.rasters.legends import RISK_STYLES


class Kind(models.TextChoices):
    SUITABILITY = "suitability", _("Suitability")
    RISK = "risk", _("Risk of harm")


@dataclass(frozen=True)
class Words:
    subject: Promise
    score: Promise
    yes_or_no: Promise
    area: Promise
    gained: Promise


WORDS: dict[str, Words] = {
    Kind.SUITABILITY: Words(
        _("Habitat"),
        _("Suitability"),
        _("Suitable or not"),
        _("Suitable area"),
        _("km² of habitat gained"),
    ),
    Kind.RISK: Words(
        _("Risk of harm"),
        _("Risk"),
        _("At risk or not"),
        _("Area at risk"),
        _("km² newly at risk"),
    ),
}


def style_of(kind: str, raster: str) -> str:
    """Return the legend that a raster is drawn with. Harm must not look like green habitat."""
    return RISK_STYLES.get(raster, raster) if kind == Kind.RISK else raster
