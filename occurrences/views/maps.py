"""What the maps fetch."""

import json
from typing import Any

from django.contrib.gis.geos import GEOSGeometry
from django.db.models import Case, Value, When
from django.http import HttpRequest, JsonResponse

from accounts.access import for_anyone
from occurrences.clusters import Viewport, clusters
from occurrences.models import Region, Status, StudyArea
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
    properties = {"name": name, "kind": kind}
    return {"type": "Feature", "geometry": json.loads(simple.json), "properties": properties}


@for_anyone
def report_points(request: HttpRequest) -> JsonResponse:
    viewport = Viewport(request.GET)
    if not viewport.is_valid():
        return JsonResponse(viewport.errors, status=400)
    reports = observations_for(request.user).filter(status=Status.VERIFIED)
    kind = Case(When(exact=True, then=Value("report")), default=Value("hidden"))
    found = reports.exclude(finding="not_found")
    return JsonResponse({"points": clusters(found, viewport.cleaned_data, kind=kind)})
