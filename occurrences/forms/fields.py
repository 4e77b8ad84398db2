from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _


class DateInput(forms.DateInput):
    input_type = "date"

    def __init__(self) -> None:
        super().__init__(format="%Y-%m-%d")


class TaxonField(forms.ModelChoiceField):
    def label_from_instance(self, taxon: Any) -> str:
        return taxon.label


def crs_field() -> forms.CharField:
    return forms.CharField(
        label=_("Coordinate system"),
        required=False,
        empty_value=None,
        max_length=2000,
        help_text=_("Only for files that do not say. For example EPSG:32612."),
    )
