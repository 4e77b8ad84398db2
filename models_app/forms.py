from django import forms
from django.utils.translation import gettext_lazy as _

from occurrences.forms.fields import DateInput, TaxonField
from occurrences.models import Taxon


class TrainingForm(forms.Form):
    taxon = TaxonField(
        Taxon.objects.all(),
        label=_("Species"),
        required=False,
        empty_label=_("All that are reported here"),
    )
    until = forms.DateField(
        label=_("Train on reports up to"),
        required=False,
        widget=DateInput,
        help_text=_("Later reports test the map. Leave it empty to train on all so far."),
    )
    rule = forms.ChoiceField(
        label=_("A cell is suitable when"),
        choices=[
            ("votes:1", _("any one of the five models says so")),
            ("votes:3", _("three of the five say so")),
            ("sensitivity:0.9", _("it is in the smallest area that holds 90% of reports")),
        ],
    )
