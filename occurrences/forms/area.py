from django import forms
from django.utils.translation import gettext_lazy as _

from occurrences.forms.fields import crs_field


class AreaForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=100)
    boundary = forms.FileField(
        label=_("Boundary"), help_text=_("GeoJSON, GeoPackage, KML or a zipped shapefile.")
    )
    cell_size = forms.FloatField(
        label=_("Cell size in metres"),
        min_value=1,
        initial=1000,
        help_text=_("Reports less precise than this neither train nor test a map."),
    )
    regions = forms.FileField(
        label=_("Regions"), required=False, help_text=_("Named polygons, such as counties.")
    )
    crs = crs_field()
