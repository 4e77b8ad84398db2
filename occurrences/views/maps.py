"""What the maps fetch."""

import json
from typing import Any

from django.contrib.gis.geos import GEOSGeometry
from django.http import HttpRequest, JsonResponse

from accounts.access import for_anyone
from occurrences.clusters import Viewport
from occurrences.filters import ReportFilter
from occurrences.map_points import View, map_points
from occurrences.models import Region, StudyArea
from occurrences.visibility import observations_for

# An outline may stray by this share of its width, which no screen shows at the whole-area view.
OUTLINE_TOLERANCE = 1 / 4000


@for_anyone
def outlines(request: HttpRequest) -> JsonResponse:
    areas = StudyArea.objects.all()
    if request.GET.get("area", "").isdecimal():
        areas = areas.filter(pk=int(request.GET["area"][:18]))
    features = [_outline(area.boundary, area.name, "area") for area in areas]
    regions = Region.objects.filter(area__in=areas)
    features += [_outline(region.boundary, region.name, "region") for region in regions]
    return JsonResponse({"type": "FeatureCollection", "features": features})


def _outline(shape: GEOSGeometry, name: str, kind: str) -> dict[str, Any]:
    west, _, east, _ = shape.extent
    simple = shape.simplify((east - west) * OUTLINE_TOLERANCE, preserve_topology=True)
    properties = {"name": name, "kind": kind, "label_at": simple.point_on_surface.coords}
    return {"type": "Feature", "geometry": json.loads(simple.json), "properties": properties}


@for_anyone
def report_points(request: HttpRequest) -> JsonResponse:
    viewport = Viewport(request.GET)
    chosen = ReportFilter(request.GET, observations_for(request.user))
    if errors := {**viewport.errors, **chosen.errors}:
        return JsonResponse(errors, status=400)
    return JsonResponse(map_points(request.user, chosen, View(**viewport.cleaned_data)))
