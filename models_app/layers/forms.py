from collections.abc import Sequence
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from fieldfare.rasters.derivations import KINDS, ROLES
from models_app.layers.wording import CATALOGUE, RADIUS_HELP
from models_app.models import Layer
from occurrences.forms.fields import crs_field


class ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True


class ManyFilesField(forms.FileField):
    widget = ManyFilesInput

    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile]:
        return [super(ManyFilesField, self).clean(upload) for upload in data or [None]]


class NamesField(forms.CharField):
    def clean(self, value: Any) -> list[str]:
        return [name.strip() for name in super().clean(value).split(",") if name.strip()]


class LayersForm(forms.Form):
    rasters = ManyFilesField(
        label=_("Raster files"),
        help_text=_(
            "GeoTIFF, ASCII grid or BIL with its .prj and .hdr, NetCDF, .img, .jp2, or a zip. "
            "Each layer is named after its file or band, and replaces one of the same name."
        ),
    )
    categorical = NamesField(
        label=_("Layers that hold class codes"),
        required=False,
        help_text=_("Their names, with commas between: land_cover, soil"),
    )
    mosaic = forms.CharField(
        label=_("Join the files as tiles of one layer, named"), required=False, max_length=100
    )
    only = NamesField(
        label=_("Only these bands or variables"), required=False, help_text=_("Default: all.")
    )
    continuous = NamesField(
        label=_("Layers that now hold numbers"),
        required=False,
        help_text=_("A layer that replaces one of classes keeps that kind, unless named here."),
    )
    crs = crs_field()


class DeriveForm(forms.Form):
    """Shows only the fields that its kind uses."""

    elevation = forms.ChoiceField(label=_("Elevation"))
    nir = forms.ChoiceField(label=_("Near infrared"))
    red = forms.ChoiceField(label=_("Red"))
    blue = forms.ChoiceField(label=_("Blue"))
    swir = forms.ChoiceField(label=_("Shortwave infrared, near 1.6 µm"))
    numerator = forms.ChoiceField(label=_("Divide"))
    denominator = forms.ChoiceField(label=_("By"))
    layer = forms.ChoiceField(label=_("Layer of classes"))
    classes = NamesField(label=_("Classes to leave out"), help_text=_("Their codes: 11, 12"))
    features = forms.FileField(
        label=_("Features"), help_text=_("GeoJSON, GeoPackage, KML or a zipped shapefile.")
    )
    radius = forms.FloatField(label=_("Radius in metres"), required=False, min_value=0)
    inner_radius = forms.FloatField(
        label=_("Inner radius in metres"),
        required=False,
        min_value=0,
        help_text=_("Default: three quarters of the radius."),
    )
    scale = forms.FloatField(
        label=_("First multiply by"),
        required=False,
        help_text=_("0.3048 for heights in feet, or 0.0001 for reflectance up to 10,000."),
    )
    offset = forms.FloatField(label=_("Then add"), required=False)
    crs = crs_field()
    name = forms.CharField(
        label=_("Name"),
        required=False,
        max_length=100,
        help_text=_("Optional. It replaces a layer of the same name."),
    )

    def __init__(self, *given: Any, kind: str, layers: Sequence[Layer]) -> None:
        super().__init__(*given)
        used = (*KINDS[kind].needs, *KINDS[kind].may_take, "name")
        self.fields = {name: self.fields[name] for name in used}
        if "radius" in used:
            self.fields["radius"].help_text = RADIUS_HELP[kind]
        names = [
            layer.name
            for layer in layers
            if layer.categorical == ("classes" in used) and not layer.is_mask
        ]
        self.lacks_layers = not names and "features" not in used
        for role, field in self.fields.items():
            if role in ROLES and isinstance(field, forms.ChoiceField):
                field.choices = [("", "—"), *zip(names, names, strict=True)]
                field.initial = next(
                    (name for name in names if role in name.lower().split("_")), ""
                )

    def clean_classes(self) -> list[int]:
        return [forms.IntegerField().clean(code) for code in self.cleaned_data["classes"]]


class CatalogueForm(forms.Form):
    names = forms.MultipleChoiceField(
        label=_("Layers"),
        widget=forms.CheckboxSelectMultiple,
        choices=[(name, format_lazy("{} ({})", words, name)) for name, words in CATALOGUE.items()],
        initial=["elevation", "bio1", "bio4", "bio5", "bio6", "bio12", "bio15", "bio17"],
    )
