"""Points gathered for a map, so that neither a reply nor its work grows with the data."""

from collections import defaultdict
from statistics import fmean
from typing import Any

from django import forms
from django.db.models import QuerySet

from occurrences.bulk import latitude_of, longitude_of
from occurrences.places import box, shown_in

CLUSTERS_ACROSS = 110
MOST_GATHERED = 2000


class Viewport(forms.Form):
    west = forms.FloatField(min_value=-180, max_value=180)
    south = forms.FloatField(min_value=-90, max_value=90)
    east = forms.FloatField(min_value=-180, max_value=180)
    north = forms.FloatField(min_value=-90, max_value=90)


def clusters(reports: QuerySet, viewport: dict[str, float], *, kind: Any) -> dict[str, Any]:
    """Gather the latest reports in view, and say whether that is `partial`.

    Each of the `points` is [longitude, latitude, count, kind, a report's id].
    """
    west, south, east, north = (viewport[side] for side in Viewport.base_fields)
    step = max(east - west, north - south, 1e-6) / CLUSTERS_ACROSS
    in_view = reports.filter(shown_in(box(west, south, east, north))).order_by("-pk")
    place = longitude_of("shown_point"), latitude_of("shown_point")
    latest = list(in_view.values_list(*place, kind, "pk")[: MOST_GATHERED + 1])
    groups = defaultdict(list)
    for x, y, its_kind, pk in latest[:MOST_GATHERED]:
        groups[its_kind, x // step, y // step].append((x, y, pk))
    points = []
    for (its_kind, _, _), group in groups.items():
        xs, ys, ids = zip(*group, strict=True)
        points.append([round(fmean(xs), 6), round(fmean(ys), 6), len(ids), its_kind, min(ids)])
    return {"points": points, "partial": len(latest) > MOST_GATHERED}
