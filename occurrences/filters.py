"""Filters on `observations_for`, shared by lists, maps, exports and the API."""

from typing import Any

from django import forms
from django.contrib.gis.geos import Point, Polygon
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _
from django_filters import rest_framework as filters
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field

from occurrences.models import Finding, Observation, Region, Status, StudyArea, Taxon
from occurrences.places import box, shown_in, shown_near

DEFAULT_RADIUS_KM = 10
LARGEST_RADIUS_KM = 1000
Reports = QuerySet[Observation]


def _positions(text: str, count: int, advice: Any) -> list[float]:
    """Read `count` pairs of longitude and latitude."""
    try:
        numbers = [float(part) for part in text.split(",")]
        if all(abs(n) <= limit for n, limit in zip(numbers, [180, 90] * count, strict=True)):
            return numbers
    except ValueError:
        pass
    raise forms.ValidationError(advice)


class PlaceField(forms.CharField):
    def clean(self, value: Any) -> Point | None:
        if text := super().clean(value):
            advice = _("Give longitude,latitude in degrees, such as -111.9,40.7.")
            return Point(_positions(text, 1, advice), srid=4326)
        return None


class BoxField(forms.CharField):
    def clean(self, value: Any) -> list[Polygon] | None:
        if not (text := super().clean(value)):
            return None
        advice = _("Give west,south,east,north in degrees, such as -112,40,-111,41.")
        west, south, east, north = _positions(text, 2, advice)
        if south > north:
            raise forms.ValidationError(advice)
        spans = [(west, east)] if west <= east else [(west, 180), (-180, east)]
        return [box(left, south, right, north) for left, right in spans]


class PlaceFilter(filters.CharFilter):
    field_class = PlaceField


class BoxFilter(filters.CharFilter):
    field_class = BoxField


class ReportFilterForm(forms.Form):
    def clean(self) -> None:
        given = self.cleaned_data
        first, last = given.get("date_from"), given.get("date_to")
        if first and last and first > last:
            self.add_error("date_to", _("The last day is before the first."))
        if given.get("radius_km") is not None and not self.data.get("near"):
            self.add_error("near", _("Give the place that the radius is measured from."))


class ReportFilter(filters.FilterSet):
    """Places are matched as the viewer is shown them: an obscured report by its cell's centre."""

    taxon = filters.ModelChoiceFilter(
        label=_("Species"), queryset=Taxon.objects.all(), method="of_taxon"
    )
    status = filters.ChoiceFilter(label=_("Status"), choices=Status.choices)
    finding = filters.ChoiceFilter(label=_("Finding"), choices=Finding.choices)
    source = filters.CharFilter(label=_("Source"))
    # A report that is dated to a month or a year matches if any of its days does.
    date_from = filters.DateFilter("last_day", "gte", label=_("From"))
    date_to = filters.DateFilter("first_day", "lte", label=_("To"))
    area = filters.ModelChoiceFilter(
        label=_("Study area"), queryset=StudyArea.objects.only("name"), method="inside"
    )
    region = filters.ModelChoiceFilter(
        label=_("Region"), queryset=Region.objects.only("name", "area"), method="inside"
    )
    bbox = BoxFilter(label=_("Box"), help_text="west,south,east,north", method="in_boxes")
    near = PlaceFilter(label=_("Near"), help_text="longitude,latitude", method="around")
    radius_km = filters.NumberFilter(
        label=_("Within (km)"), min_value=0, max_value=LARGEST_RADIUS_KM, method="read_by_near"
    )

    class Meta:
        model = Observation
        form = ReportFilterForm
        fields: list[str] = []

    def of_taxon(self, reports: Reports, name: str, taxon: Taxon) -> Reports:
        return reports.filter(taxon__in=taxon.covered_ids())

    @extend_schema_field(OpenApiTypes.INT)
    def inside(self, reports: Reports, name: str, place: StudyArea | Region) -> Reports:
        return reports.filter(shown_in(place.boundary))

    def in_boxes(self, reports: Reports, name: str, boxes: list[Polygon]) -> Reports:
        return reports.filter(shown_in(boxes[0]) | shown_in(boxes[-1]))

    def around(self, reports: Reports, name: str, place: Point) -> Reports:
        radius = self.form.cleaned_data.get("radius_km")
        km = DEFAULT_RADIUS_KM if radius is None else float(radius)
        return reports.filter(shown_near(place, km))

    def read_by_near(self, reports: Reports, name: str, radius: object) -> Reports:
        return reports
