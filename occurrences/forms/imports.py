from django import forms
from django.utils.translation import gettext_lazy as _

from occurrences.forms.fields import crs_field


class ImportForm(forms.Form):
    file = forms.FileField(
        label=_("File of records"),
        help_text=_("A table with taxon, longitude, latitude and date, or a service's export."),
    )
    vouched = forms.BooleanField(
        label=_("Take rows that carry no status as verified"), required=False
    )
    date_order = forms.TypedChoiceField(
        label=_("A date such as 03/04/2020 means"),
        required=False,
        empty_value=None,
        choices=[("", _("Tell from the file")), ("dmy", _("3 April")), ("mdy", _("4 March"))],
    )
    crs = crs_field()
