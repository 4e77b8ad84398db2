"""Points gathered for a map, so that a reply's size depends on the screen and not on the data."""

from typing import Any

from django import forms
from django.db.models import Avg, Count, F, Min, QuerySet
from django.db.models.functions import Floor

from occurrences.bulk import latitude_of, longitude_of
from occurrences.places import box, shown_in

CLUSTERS_ACROSS = 110


class Viewport(forms.Form):
    west = forms.FloatField(min_value=-180, max_value=180)
    south = forms.FloatField(min_value=-90, max_value=90)
    east = forms.FloatField(min_value=-180, max_value=180)
    north = forms.FloatField(min_value=-90, max_value=90)


def clusters(reports: QuerySet, viewport: dict[str, float], *, kind: Any) -> list[list[Any]]:
    """Return [longitude, latitude, count, kind, a report's id] for reports with a `shown_point`."""
    west, south, east, north = (viewport[side] for side in Viewport.base_fields)
    step = max(east - west, north - south, 1e-6) / CLUSTERS_ACROSS
    groups = (
        reports.filter(shown_in(box(west, south, east, north)))
        .annotate(x=longitude_of("shown_point"), y=latitude_of("shown_point"), kind=kind)
        .values("kind", column=Floor(F("x") / step), row=Floor(F("y") / step))
        .annotate(longitude=Avg("x"), latitude=Avg("y"), count=Count("*"), first=Min("pk"))
    )
    return [
        [round(longitude, 6), round(latitude, 6), *rest]
        for longitude, latitude, *rest in groups.values_list(
            "longitude", "latitude", "count", "kind", "first"
        )
    ]
