from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from occurrences.models import Service, StudyArea


class SyncForm(forms.Form):
    taxa = forms.CharField(
        label=_("Species"),
        required=False,
        max_length=200_000,
        widget=forms.Textarea({"rows": 6}),
        help_text=_("One scientific name on each line."),
    )
    daily = forms.BooleanField(label=_("Fetch new and changed records every day"), required=False)

    def clean_taxa(self) -> list[str]:
        return self.cleaned_data["taxa"].splitlines()


class NewSyncForm(SyncForm):
    area = forms.ModelChoiceField(StudyArea.objects.all(), label=_("Study area"), empty_label=None)
    service = forms.ChoiceField(label=_("Service"), choices=Service.choices)
    field_order = ["area", "service"]

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        self.fields["taxa"].help_text = _(
            "One scientific name on each line. Leave it empty for all that the area has reports of."
        )
