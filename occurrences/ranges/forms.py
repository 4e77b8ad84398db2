from django import forms
from django.utils.translation import gettext_lazy as _

from occurrences.ranges.exclusions import LONGEST_REASON


class PutBackForm(forms.Form):
    report_id = forms.IntegerField(label=_("Report number"), min_value=1, max_value=2**62)


class LeaveOutForm(PutBackForm):
    reason = forms.CharField(label=_("Why"), max_length=LONGEST_REASON)
    whole_place = forms.BooleanField(
        label=_("Also the other reports at the same point"), required=False
    )
