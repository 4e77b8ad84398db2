from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from jobs.api import JobSerializer
from models_app.models import Kind, ModelVersion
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
    @extend_schema(request=MapUploadSerializer, responses={202: JobSerializer}, parameters=BY_ID)
    def post(self, request: Request, pk: int) -> Response:
        """Start a job that puts a map from another program on trial, as `import_map` does."""
        area, given = get_object_or_404(StudyArea, pk=pk), MapUploadSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        job = importing_start(area=area, user=request.user, **given.validated_data)
        return Response(JobSerializer(job).data, status.HTTP_202_ACCEPTED)


class RulePicking(APIView):
    @extend_schema(request=PickedRuleSerializer, responses={202: JobSerializer}, parameters=BY_ID)
    def post(self, request: Request, pk: int) -> Response:
        """Start a job that makes a candidate with another rule, as `pick_rule` does."""
        version = get_object_or_404(ModelVersion, pk=pk)
        given = PickedRuleSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        job = picking_start(version=version, user=request.user, **given.validated_data)
        return Response(JobSerializer(job).data, status.HTTP_202_ACCEPTED)
