import json
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.files.base import ContentFile
from django.db.models import QuerySet
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from django.utils.text import slugify
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.decorators import api_view, permission_classes
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.permissions import IsVolunteer
from occurrences.api.report_serializers import ReportSerializer
from occurrences.filters import ReportFilter
from occurrences.models import Observation
from occurrences.photos import shown_photos
from portal.land.lookup import land_of
from portal.land.properties import property_add
from validation.models.land import Property


class HabitatSerializer(serializers.Serializer):
    taxon = serializers.CharField(source="version.taxon.name")
    invasive = serializers.BooleanField(source="version.taxon.invasive")
    map = serializers.IntegerField(source="version.pk")
    mapped_km2 = serializers.FloatField()
    suitable_km2 = serializers.FloatField()
    suitable_share = serializers.FloatField()
    uninvaded_km2 = serializers.FloatField(allow_null=True)
    exposed_km2 = serializers.FloatField(allow_null=True)
    nearest_untreated_km = serializers.FloatField(allow_null=True)


class HoldingSerializer(serializers.Serializer):
    km2 = serializers.FloatField()
    reports = serializers.IntegerField(source="reports.count")
    taxa = HabitatSerializer(source="habitats", many=True, help_text="The worst threat first.")


class PropertySerializer(serializers.Serializer):
    id = serializers.IntegerField(read_only=True)
    name = serializers.CharField(max_length=100)
    geojson = serializers.JSONField(write_only=True, required=False)
    file = serializers.FileField(write_only=True, required=False)
    crs = serializers.CharField(write_only=True, required=False, max_length=2000)

    def create(self, given: dict[str, Any]) -> Property:
        if ("geojson" in given) == ("file" in given):
            raise serializers.ValidationError({"detail": "Give either `geojson` or `file`."})
        if "geojson" in given:
            given["file"] = ContentFile(json.dumps(given.pop("geojson")).encode(), "geojson")
        return property_add(owner=self.context["request"].user, **given)


class OwnProperties(generics.GenericAPIView):
    permission_classes = [IsVolunteer]
    serializer_class = PropertySerializer
    queryset = Property.objects.none()

    def get_queryset(self) -> QuerySet[Property]:
        return self.request.user.properties.defer("boundary")


class PropertyList(OwnProperties, generics.ListCreateAPIView):
    """Your properties. Nobody else sees them."""


class PropertyRemoval(OwnProperties, generics.DestroyAPIView):
    """Delete one of your properties."""


@extend_schema(responses=HoldingSerializer)
@api_view()
@permission_classes([IsVolunteer])
def holding(request: Request, kind: str, pk: str) -> Response:
    """Each taxon's habitat and threat in one of the `regions`, or of your `properties`."""
    return Response(HoldingSerializer(land_of(request.user, kind, pk)[1]).data)


class HoldingReports(generics.ListAPIView):
    """The reports in a region, or on one of your properties."""

    permission_classes = [IsVolunteer]
    serializer_class = ReportSerializer
    filterset_class = ReportFilter
    queryset = Observation.objects.none()

    def get_queryset(self) -> QuerySet[Observation]:
        viewer = self.request.user
        reports = land_of(viewer, **self.kwargs)[1].reports().select_related("taxon", "observer")
        return reports.prefetch_related(shown_photos(viewer))


@extend_schema(responses={(200, "image/tiff"): OpenApiTypes.BINARY})
@api_view()
@permission_classes([IsVolunteer])
def clipped_map(request: Request, kind: str, pk: str, version: str) -> FileResponse:
    """A habitat map as GeoTIFF, cut to the land."""
    land, held = land_of(request.user, kind, pk)
    chosen = get_object_or_404(held.versions(), pk=version)
    with TemporaryDirectory() as folder:
        held.map_write(chosen, path := Path(folder, "map.tif"))
        content = BytesIO(path.read_bytes())
    name = slugify(f"{chosen.taxon} {land}")
    return FileResponse(content, as_attachment=True, filename=f"{name}.tif")
