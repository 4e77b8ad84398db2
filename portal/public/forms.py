from django import forms
from django.contrib.gis.geos import Point
from django.utils.translation import gettext_lazy as _

from occurrences.models import Region, Status

DAY = forms.DateInput({"type": "date"})


class NearbyForm(forms.Form):
    latitude = forms.FloatField(label=_("Latitude"), min_value=-90, max_value=90)
    longitude = forms.FloatField(label=_("Longitude"), min_value=-180, max_value=180)
    month = forms.IntegerField(min_value=1, max_value=12, required=False, widget=forms.HiddenInput)

    @property
    def place(self) -> Point:
        return Point(self.cleaned_data["longitude"], self.cleaned_data["latitude"], srid=4326)


class SearchForm(forms.Form):
    species = forms.CharField(label=_("Species"), required=False, max_length=100)


class ExploreForm(SearchForm):
    """The part of `ReportFilter` that the page offers, with a name in place of a taxon's id."""

    region = forms.ModelChoiceField(
        Region.objects.only("name"), label=_("Region"), required=False, empty_label=_("Anywhere")
    )
    status = forms.ChoiceField(
        label=_("Status"),
        required=False,
        choices=[
            ("", _("Any")),
            *((s.value, s.label) for s in (Status.VERIFIED, Status.UNVERIFIED)),
        ],
    )
    date_from = forms.DateField(label=_("From"), required=False, widget=DAY)
    date_to = forms.DateField(label=_("To"), required=False, widget=DAY)
    before = forms.IntegerField(required=False, min_value=0)
