from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse

from models_app.models import RASTERS, ModelVersion
from models_app.versions import version_promote


class VersionSerializer(serializers.ModelSerializer):
    taxon_name = serializers.CharField(source="taxon.name")
    rasters = serializers.SerializerMethodField()

    class Meta:
        model = ModelVersion
        fields = [
            *("id", "area", "taxon", "taxon_name", "kind", "number", "state", "cutoff"),
            *("created_at", "suitable_share", "settings", "summary", "rasters"),
        ]

    def get_rasters(self, version: ModelVersion) -> dict[str, str]:
        request = self.context["request"]
        return {
            name: reverse("version_raster", [version.pk, name], request=request) for name in RASTERS
        }


class VersionViewSet(viewsets.ReadOnlyModelViewSet):
    """Trained maps. Only a version's state ever changes."""

    queryset = ModelVersion.objects.select_related("taxon")
    serializer_class = VersionSerializer
    filterset_fields = ["area", "taxon", "state"]

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def promote(self, request: Request, pk: str) -> Response:
        """Make this version current. Promoting an older one rolls back."""
        version = version_promote(version=self.get_object(), user=request.user)
        return Response(self.get_serializer(version).data)
