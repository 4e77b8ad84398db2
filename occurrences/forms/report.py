import uuid
from dataclasses import fields
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from occurrences.forms.fields import DateInput
from occurrences.models import Finding, Prompt, Taxon
from occurrences.reporting import LONGEST_ABUNDANCE, LONGEST_NOTES, Licence, Sighting


class SightingForm(forms.Form):
    """The fields of a Sighting. A choice that is left out takes the Sighting's default."""

    taxon = forms.ModelChoiceField(
        Taxon.with_merged.all(), required=False, widget=forms.HiddenInput
    )
    latitude = forms.FloatField(label=_("Latitude"))
    longitude = forms.FloatField(label=_("Longitude"))
    accuracy_m = forms.FloatField(label=_("Accuracy in metres"), required=False)
    day = forms.DateField(label=_("Date"), widget=DateInput)
    finding = forms.ChoiceField(label=_("Finding"), choices=Finding, required=False)
    private = forms.BooleanField(
        label=_("Hide the exact place"),
        required=False,
        help_text=_("For a garden, say. The public sees only a square about 20 km wide."),
    )
    abundance = forms.CharField(label=_("How many"), required=False, max_length=LONGEST_ABUNDANCE)
    infested_area_m2 = forms.FloatField(label=_("Area covered, m²"), required=False)
    wild = forms.TypedChoiceField(
        label=_("Wild or planted"),
        choices=[("True", _("Wild")), ("False", _("Planted or captive"))],
        coerce=lambda text: text == "True",
        required=False,
    )
    harm = forms.BooleanField(
        label=_("It is doing harm here"),
        required=False,
        help_text=_("Damage, an attack or an infestation. Such reports make and test risk maps."),
    )
    notes = forms.CharField(
        label=_("Notes"),
        required=False,
        max_length=LONGEST_NOTES,
        widget=forms.Textarea(attrs={"rows": 3}),
    )
    licence = forms.ChoiceField(
        label=_("Licence of the report and its photos"), choices=Licence, required=False
    )

    def said(self) -> dict[str, Any]:
        given = {
            name: value
            for name, value in self.cleaned_data.items()
            if value != "" or not isinstance(self.fields[name], forms.ChoiceField)
        }
        return {field.name: given[field.name] for field in fields(Sighting) if field.name in given}


class ReportForm(SightingForm):
    key = forms.UUIDField(initial=uuid.uuid4, widget=forms.HiddenInput)
    prompt = forms.ChoiceField(choices=Prompt, required=False, widget=forms.HiddenInput)


class ReportEditForm(SightingForm):
    revision = forms.IntegerField(widget=forms.HiddenInput)
    remove_photos = forms.TypedMultipleChoiceField(coerce=int, required=False)

    def __init__(self, *arguments: Any, photo_ids: list[int], **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields["remove_photos"].choices = [(pk, pk) for pk in photo_ids]  # type: ignore[attr-defined]
