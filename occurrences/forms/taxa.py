from django import forms
from django.utils.translation import gettext_lazy as _

from fieldfare.names import LONGEST_NAME
from occurrences.taxa.editing import LONGEST_NOTES


class NamesField(forms.CharField):
    """Names, one on each line."""

    widget = forms.Textarea({"rows": 3})

    def clean(self, value: str | None) -> list[str]:
        return [line.strip() for line in super().clean(value).splitlines() if line.strip()]


def _text(label: object, help_text: object = "", *, required: bool = False) -> forms.CharField:
    return forms.CharField(
        label=label,  # type: ignore[arg-type]
        help_text=help_text,  # type: ignore[arg-type]
        required=required,
        max_length=LONGEST_NAME,
    )


class TaxonForm(forms.Form):
    name = _text(_("Scientific name"), required=True)
    keep_name = forms.BooleanField(
        label=_("Keep this name, whatever a checklist says"), required=False
    )
    common_name = _text(_("Common name"))
    synonyms = NamesField(label=_("Other names"), help_text=_("One on each line."), required=False)
    group = _text(_("Group"), _("Taxa that the same people look for, such as Plants."))
    notes = forms.CharField(
        label=_("Identification notes"),
        widget=forms.Textarea({"rows": 5}),
        max_length=LONGEST_NOTES,
        required=False,
    )
    # Only a box that was changed counts, so that a page opened earlier cannot unmark a taxon.
    sensitive = forms.BooleanField(
        label=_("Sensitive: hide the exact places"), required=False, show_hidden_initial=True
    )
    invasive = forms.BooleanField(label=_("Invasive"), required=False)


class PhotoForm(forms.Form):
    file = forms.FileField(label=_("Photo"), widget=forms.FileInput({"accept": "image/*"}))
    credit = _text(_("Credit"), _("Who took it, and its licence. Everyone can see the photo."))


class MergeForm(forms.Form):
    into = _text(_("Merge into"), _("A taxon, or a name in a checklist."), required=True)


class GroupForm(forms.Form):
    name = _text(_("Name of the group"), _("For example Lonicera spp."), required=True)
    members = NamesField(
        label=_("Members"),
        help_text=_("One on each line. Leave it empty for the whole genus, now and later."),
        required=False,
    )


class SensitiveListForm(forms.Form):
    file = forms.FileField(label=_("File of names"))


class ChecklistForm(SensitiveListForm):
    keep_subspecies = forms.BooleanField(
        label=_("Keep subspecies and varieties apart from their species"), required=False
    )
