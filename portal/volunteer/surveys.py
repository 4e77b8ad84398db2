"""Open survey sites, for those who will search them."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view, permission_classes
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import SignedInRequest, for_volunteers
from accounts.permissions import IsVolunteer
from fieldfare.surveys.waypoints import MEDIA_TYPES
from portal.public.forms import NearbyForm
from validation.acting.plans import open_sites_near, plan_file, plans_for, sites_for
from validation.acting.serializers import SiteSerializer

PLACE = [OpenApiParameter(name, float, required=True) for name in ("longitude", "latitude")]


class OpenSiteSerializer(SiteSerializer):
    plan = serializers.IntegerField(source="plan_id")
    taxon = serializers.IntegerField(source="plan.version.taxon_id")
    taxon_name = serializers.CharField(source="plan.version.taxon.name")
    radius_m = serializers.IntegerField(source="plan.radius_m")
    distance_km = serializers.FloatField(source="distance.km")


@for_volunteers
def open_sites(request: SignedInRequest) -> HttpResponse:
    form = NearbyForm(request.GET or None)
    place = form.place if form.is_valid() else None
    sites = open_sites_near(request.user, place) if place else []
    context = {
        "form": form,
        "place": place,
        "sites": sites,
        "markers": SiteSerializer(sites, many=True).data,
        "plans": plans_for(request.user).filter(closed_on=None),
    }
    return render(request, "portal/open_sites.html", context)


@extend_schema(parameters=PLACE, responses=OpenSiteSerializer(many=True))
@api_view()
@permission_classes([IsVolunteer])
def api_open_sites(request: Request) -> Response:
    """The 20 nearest survey sites that nobody has searched yet."""
    form = NearbyForm(request.query_params)
    if not form.is_valid():
        raise serializers.ValidationError(form.errors)
    return Response(OpenSiteSerializer(open_sites_near(request.user, form.place), many=True).data)


@extend_schema(responses={(200, "*/*"): OpenApiTypes.BINARY})
@api_view()
@permission_classes([IsVolunteer])
def download(request: Request, pk: str, ending: str) -> HttpResponse:
    """A plan's sites as `gpx`, `kml` or `geojson`."""
    plan = get_object_or_404(plans_for(request.user), pk=pk)
    disposition = content_disposition_header(True, f"plan-{plan.pk}.{ending}")
    return HttpResponse(
        plan_file(plan, sites_for(request.user), ending),
        content_type=MEDIA_TYPES[ending],
        headers={"Content-Disposition": disposition},
    )
