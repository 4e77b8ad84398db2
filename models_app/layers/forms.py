from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from occurrences.forms.fields import crs_field

TIFF_SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")


class ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True


class GeoTiffsField(forms.FileField):
    """Other raster formats can name further files or URLs, which the server would then read."""

    widget = ManyFilesInput(attrs={"accept": ".tif,.tiff"})

    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile]:
        uploads = [super(GeoTiffsField, self).clean(upload) for upload in data or [None]]
        for upload in uploads:
            if upload.read(4) not in TIFF_SIGNATURES:
                raise forms.ValidationError(_("%(name)s is not a GeoTIFF.") % {"name": upload.name})
        return uploads


class LayersForm(forms.Form):
    rasters = GeoTiffsField(
        label=_("GeoTIFF files"),
        help_text=_("Each layer is named after its file, and replaces one of the same name."),
    )
    categorical = forms.CharField(
        label=_("Layers that hold class codes"),
        required=False,
        help_text=_("Their names, with commas between: land_cover, soil"),
    )
    crs = crs_field()

    def clean_categorical(self) -> list[str]:
        return [
            name.strip() for name in self.cleaned_data["categorical"].split(",") if name.strip()
        ]
