from django import forms
from django.utils.translation import gettext_lazy as _

from occurrences.models import Decision
from occurrences.reviewing import LONGEST_COMMENT


class ReviewForm(forms.Form):
    decision = forms.ChoiceField(choices=Decision.choices)
    revision = forms.IntegerField(widget=forms.HiddenInput)
    replaces = forms.IntegerField(required=False, widget=forms.HiddenInput)
    comment = forms.CharField(
        label=_("Comment for the observer"),
        required=False,
        max_length=LONGEST_COMMENT,
        widget=forms.Textarea(attrs={"rows": 2}),
    )
