from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from fieldfare.rasters.derivations import KINDS, ROLES
from models_app.layers.gaps import gap_warning
from models_app.layers.jobs import adding_start, deriving_start, fetching_start
from models_app.layers.services import layer_withdraw
from models_app.models import Layer
from occurrences.endpoints import STARTS_A_JOB, job_started
from occurrences.models import StudyArea


class LayerSerializer(serializers.ModelSerializer):
    raster = serializers.HyperlinkedIdentityField("layer_raster")
    warning = serializers.SerializerMethodField()

    class Meta:
        model = Layer
        fields = [
            *("id", "area", "name", "in_use", "categorical", "is_mask", "minimum", "maximum"),
            *("classes", "missing_cells", "missing_share", "warning", "source_name"),
            *("source_sha256", "made_from", "created_at", "raster"),
        ]

    def get_warning(self, layer: Layer) -> str | None:
        return gap_warning(layer)


def names_field() -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), required=False)


class ForAreaSerializer(serializers.Serializer):
    area = serializers.PrimaryKeyRelatedField(queryset=StudyArea.objects.all())


class LayerUploadSerializer(ForAreaSerializer):
    rasters = serializers.ListField(child=serializers.FileField(), allow_empty=False)
    categorical, continuous, only = names_field(), names_field(), names_field()
    mosaic = serializers.CharField(required=False)
    crs = serializers.CharField(required=False)


class DerivationSerializer(ForAreaSerializer):
    kind = serializers.ChoiceField(list(KINDS))
    name = serializers.CharField(required=False)
    features = serializers.FileField(required=False)
    classes = serializers.ListField(child=serializers.IntegerField(), required=False)
    crs = serializers.CharField(required=False)

    def get_fields(self) -> dict[str, serializers.Field]:
        numbers = ("radius", "inner_radius", "scale", "offset")
        return (
            super().get_fields()
            | {role: serializers.CharField(required=False) for role in ROLES}
            | {name: serializers.FloatField(required=False) for name in numbers}
        )


class CatalogueSerializer(ForAreaSerializer):
    names = serializers.ListField(child=serializers.CharField())


class LayerViewSet(mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet):
    """Rasters on an area's grid. Deleting one withdraws it, and its versions keep it."""

    queryset = Layer.objects.defer("gaps").prefetch_related("made_from")
    serializer_class = LayerSerializer
    filterset_fields = ["area", "in_use"]

    def perform_destroy(self, layer: Layer) -> None:
        layer_withdraw(layer)

    @extend_schema(request=LayerUploadSerializer, responses=STARTS_A_JOB)
    def create(self, request: Request) -> Response:
        """Start a job that aligns rasters to an area's grid, as `add_layers` does."""
        return job_started(adding_start, LayerUploadSerializer, request)

    @extend_schema(request=DerivationSerializer, responses=STARTS_A_JOB)
    @action(detail=False, methods=["post"])
    def derive(self, request: Request) -> Response:
        """Start a job that makes a layer or a mask, as `derive_layer` does."""
        return job_started(deriving_start, DerivationSerializer, request)

    @extend_schema(request=CatalogueSerializer, responses=STARTS_A_JOB)
    @action(detail=False, methods=["post"])
    def fetch(self, request: Request) -> Response:
        """Start a job that downloads climate or elevation, as `fetch_layers` does."""
        return job_started(fetching_start, CatalogueSerializer, request)
