from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import permissions, serializers
from rest_framework.decorators import api_view, permission_classes
from rest_framework.request import Request
from rest_framework.response import Response

from occurrences.models import Taxon
from portal.public.forms import NearbyForm
from portal.public.nearby import LATEST_REPORTS, RADIUS_KM, likely_near
from portal.public.season import season_of


class SeasonSerializer(serializers.Serializer):
    reports = serializers.IntegerField()
    months = serializers.ListField(child=serializers.IntegerField(), help_text="January first.")
    undated = serializers.IntegerField(help_text="Not known to fall in one month.")


class SuggestionSerializer(serializers.Serializer):
    taxon = serializers.IntegerField(source="taxon.pk")
    name = serializers.CharField(source="taxon.name")
    common_name = serializers.CharField(source="taxon.common_name")
    habitat = serializers.BooleanField(help_text="Its public map finds habitat here.")
    reports = serializers.IntegerField(
        help_text=f"Among the latest {LATEST_REPORTS} verified finds within {RADIUS_KM} km."
    )
    in_season = serializers.BooleanField(allow_null=True)
    report_url = serializers.CharField(help_text="The form for a guided report.")


@extend_schema(responses=SeasonSerializer)
@api_view()
@permission_classes([permissions.AllowAny])
def season(request: Request, pk: int) -> Response:
    """A taxon's verified finds in each month of the year."""
    return Response(SeasonSerializer(season_of(get_object_or_404(Taxon, pk=pk))).data)


@extend_schema(
    parameters=[
        OpenApiParameter("latitude", float, required=True),
        OpenApiParameter("longitude", float, required=True),
        OpenApiParameter("month", int, description="1 to 12. This month by default."),
    ],
    responses=SuggestionSerializer(many=True),
)
@api_view()
@permission_classes([permissions.AllowAny])
def likely(request: Request) -> Response:
    """What to look for at a place, the likeliest first. Sensitive taxa are never suggested."""
    form = NearbyForm(request.query_params)
    if not form.is_valid():
        raise serializers.ValidationError(form.errors)
    suggestions = likely_near(form.place, form.cleaned_data["month"])
    return Response(SuggestionSerializer(suggestions, many=True).data)
