from django import forms
from django.utils.translation import gettext_lazy as _

from fieldfare.cleaning.levels import EVERY_FLAG, Flag
from occurrences.forms.fields import crs_field

# Most reports have no specimen and many share a place, and neither is a fault.
FAULTS = EVERY_FLAG & ~(Flag.UNVOUCHERED | Flag.DUPLICATE | Flag.DUPLICATE_VOUCHER)


class ReferencesForm(forms.Form):
    institutions = forms.FileField(
        label=_("Institutions"),
        required=False,
        help_text=_("Herbaria, museums, zoos and gardens: a table with name, longitude, latitude."),
    )
    native_ranges = forms.FileField(
        label=_("Native ranges"),
        required=False,
        help_text=_("Polygons with a species column: GeoJSON, GeoPackage or a zipped shapefile."),
    )
    crs = crs_field()


class FlaggedForm(forms.Form):
    flag = forms.TypedChoiceField(
        choices=[(flag.key, flag.key) for flag in Flag],
        coerce=lambda key: Flag[key.upper()],
        required=False,
        empty_value=FAULTS,  # type: ignore[arg-type]
    )
    taxon = forms.IntegerField(required=False)
    before = forms.IntegerField(required=False, min_value=1)
