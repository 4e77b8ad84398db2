"""A manager's assessments and layers."""

from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.payloads import validated
from models_app.layers.api import names_field
from occurrences.endpoints import STARTS_A_JOB, job_started
from occurrences.models import Taxon
from threats import jobs
from threats.models import Assessment, AssessmentImport, WorldLayer


class AssessmentSerializer(serializers.ModelSerializer):
    class Meta:
        model = Assessment
        exclude = ["digest", "key"]


class AssignmentSerializer(serializers.Serializer):
    taxon = serializers.PrimaryKeyRelatedField(queryset=Taxon.objects.all(), allow_null=True)


class AssessmentViewSet(viewsets.ReadOnlyModelViewSet):
    """Imported assessments. One with no `reason` is its taxon's standing assessment."""

    queryset = Assessment.objects.all()
    serializer_class = AssessmentSerializer
    filterset_fields = ["taxon", "reason", "category", "source"]

    @extend_schema(request=AssignmentSerializer)
    @action(detail=True, methods=["post"])
    def assign(self, request: Request, pk: str) -> Response:
        """Say which taxon was assessed. Null leaves that to the name again."""
        from threats.assessments import assessment_assign

        given = validated(AssignmentSerializer, request.data)
        assessment_assign(assessment=self.get_object(), **given)
        return Response(self.get_serializer(self.get_object()).data)


class AssessmentImportSerializer(serializers.ModelSerializer):
    class Meta:
        model = AssessmentImport
        exclude = ["names_digest"]


class AssessmentUploadSerializer(serializers.Serializer):
    file = serializers.FileField()
    scope = serializers.CharField(required=False, max_length=100)


class AssessmentImportViewSet(mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet):
    """Files of assessments. Deleting one removes the assessments that it added."""

    queryset = AssessmentImport.objects.all()
    serializer_class = AssessmentImportSerializer

    @extend_schema(request=AssessmentUploadSerializer, responses=STARTS_A_JOB)
    def create(self, request: Request) -> Response:
        """Start a job that imports a file, as `import_assessments` does."""
        return job_started(jobs.importing_start, AssessmentUploadSerializer, request)

    def perform_destroy(self, source: AssessmentImport) -> None:
        from threats.assessments import import_remove

        import_remove(source)


class WorldLayerSerializer(serializers.ModelSerializer):
    class Meta:
        model = WorldLayer
        exclude = ["file"]


class WorldLayerUploadSerializer(serializers.Serializer):
    rasters = serializers.ListField(child=serializers.FileField(), allow_empty=False)
    categorical, continuous = names_field(), names_field()
    crs = serializers.CharField(required=False)


class WorldLayerViewSet(mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet):
    """Rasters for threat models. Deleting one withdraws it, and its versions keep it."""

    queryset = WorldLayer.objects.all()
    serializer_class = WorldLayerSerializer
    filterset_fields = ["in_use"]

    @extend_schema(request=WorldLayerUploadSerializer, responses=STARTS_A_JOB)
    def create(self, request: Request) -> Response:
        """Start a job that stores rasters."""
        return job_started(jobs.adding_start, WorldLayerUploadSerializer, request)

    def perform_destroy(self, layer: WorldLayer) -> None:
        layer.withdraw()
