from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from models_app.models import Kind, ModelVersion
from occurrences.endpoints import STARTS_A_JOB, job_started
from occurrences.models import StudyArea, Taxon
from validation.api import BY_ID
from validation.trials.jobs import importing_start, picking_start


class MapUploadSerializer(serializers.Serializer):
    files = serializers.ListField(child=serializers.FileField(), allow_empty=False)
    taxon = serializers.PrimaryKeyRelatedField(queryset=Taxon.objects.all())
    threshold = serializers.FloatField(help_text="The lowest suitable value.")
    until = serializers.DateField(help_text="The last day of the reports that trained it.")
    kind = serializers.ChoiceField(Kind.choices, default=Kind.SUITABILITY.value)
    crs = serializers.CharField(required=False)


class PickedRuleSerializer(serializers.Serializer):
    rule = serializers.CharField(max_length=40, help_text="As in the version's `curve`.")


class MapImport(APIView):
    @extend_schema(request=MapUploadSerializer, responses=STARTS_A_JOB, parameters=BY_ID)
    def post(self, request: Request, pk: int) -> Response:
        """Start a job that puts a map from another program on trial, as `import_map` does."""
        area = get_object_or_404(StudyArea, pk=pk)
        return job_started(importing_start, MapUploadSerializer, request, area=area)


class RulePicking(APIView):
    @extend_schema(request=PickedRuleSerializer, responses=STARTS_A_JOB, parameters=BY_ID)
    def post(self, request: Request, pk: int) -> Response:
        """Start a job that makes a candidate with another rule, as `pick_rule` does."""
        version = get_object_or_404(ModelVersion, pk=pk)
        return job_started(picking_start, PickedRuleSerializer, request, version=version)
