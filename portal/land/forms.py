from django import forms
from django.core.files.base import ContentFile
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from occurrences.forms.fields import crs_field


class PropertyForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=100)
    drawing = forms.CharField(required=False, widget=forms.HiddenInput)
    file = forms.FileField(
        label=_("Or upload its boundary"),
        required=False,
        help_text=_("GeoJSON, GeoPackage, KML or a zipped shapefile."),
    )
    crs = crs_field()

    def clean(self) -> None:
        given = self.cleaned_data
        drawing = given.pop("drawing", "")
        if drawing and not given.get("file"):
            given["file"] = ContentFile(drawing.encode(), gettext("The drawing"))
        if not given.get("file") and "file" not in self.errors:
            self.add_error("file", _("Draw the boundary on the map, or choose a file."))
