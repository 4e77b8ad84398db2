import uuid

from django import forms
from django.utils.translation import gettext_lazy as _

from occurrences.forms.fields import DateInput, TaxonField
from occurrences.models import Taxon
from occurrences.reporting import LONGEST_NOTES


class ReportForm(forms.Form):
    key = forms.UUIDField(initial=uuid.uuid4, widget=forms.HiddenInput)
    taxon = TaxonField(
        Taxon.objects.order_by("common_name", "name"),
        label=_("Species"),
        empty_label=_("Choose a species"),
    )
    latitude = forms.FloatField(label=_("Latitude"))
    longitude = forms.FloatField(label=_("Longitude"))
    accuracy_m = forms.FloatField(required=False, widget=forms.HiddenInput)
    day = forms.DateField(label=_("Date"), widget=DateInput)
    notes = forms.CharField(
        label=_("Notes"),
        required=False,
        max_length=LONGEST_NOTES,
        widget=forms.Textarea(attrs={"rows": 3}),
    )
