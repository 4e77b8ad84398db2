from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from fieldfare.field_test.criteria import Verdict
from models_app.models import Kind, ModelVersion
from occurrences.endpoints import STARTS_A_JOB, job_started
from occurrences.models import StudyArea, Taxon
from validation.accuracy import accuracy_json, area_reports
from validation.jobs import retraining_start

BY_ID = [OpenApiParameter("id", int, "path")]


class AccuracySerializer(serializers.Serializer):
    """Describes the reply, which is the same object that `validate --json` prints."""

    taxon = serializers.CharField()
    kind = serializers.CharField()
    version = serializers.IntegerField()
    reports = serializers.IntegerField()
    hits = serializers.IntegerField()
    rate = serializers.FloatField(allow_null=True)
    target = serializers.FloatField()
    chi_square = serializers.FloatField(allow_null=True)
    p_value = serializers.FloatField(allow_null=True)
    above_target = serializers.BooleanField(allow_null=True)
    suitable_share = serializers.FloatField()
    sites = serializers.IntegerField()
    site_rate = serializers.FloatField(allow_null=True)
    interval = serializers.ListField(child=serializers.FloatField(), allow_null=True)
    verdict = serializers.ChoiceField([verdict.value for verdict in Verdict])
    excluded = serializers.DictField(child=serializers.IntegerField())
    unknown_error = serializers.IntegerField()
    sentence = serializers.CharField()
    sites_needed = serializers.IntegerField(allow_null=True)
    effective_sites = serializers.FloatField()
    lift = serializers.FloatField(allow_null=True)
    verdict_p_value = serializers.FloatField(allow_null=True)
    holm_p_value = serializers.FloatField(allow_null=True)
    holm_verdict_p_value = serializers.FloatField(allow_null=True)
    alpha = serializers.FloatField()
    minimum_reports = serializers.IntegerField()
    max_error_m = serializers.FloatField()
    today = serializers.DictField(
        allow_null=True, help_text="The figures under today's terms, if those differ."
    )


class AreaAccuracySerializer(serializers.Serializer):
    taxa = AccuracySerializer(many=True)


class RetrainingSerializer(serializers.Serializer):
    taxon = serializers.PrimaryKeyRelatedField(
        queryset=Taxon.objects.all(), default=None, help_text="Default: the maps that fall short."
    )
    until = serializers.DateField(default=None)
    kind = serializers.ChoiceField(Kind.choices, required=False, help_text="Default: both.")


class AreaAccuracy(APIView):
    @extend_schema(responses=AreaAccuracySerializer, parameters=BY_ID)
    def get(self, request: Request, pk: int) -> Response:
        """The accuracy report of each current version in an area."""
        area = get_object_or_404(StudyArea, pk=pk)
        return Response({"taxa": accuracy_json(area, area_reports(area))})


class VersionAccuracy(APIView):
    @extend_schema(responses=AccuracySerializer, parameters=BY_ID)
    def get(self, request: Request, pk: int) -> Response:
        """The accuracy report of one version."""
        version = get_object_or_404(ModelVersion, pk=pk)
        return Response(accuracy_json(version.area, area_reports(version.area, [version]))[0])


class VersionDetails(APIView):
    @extend_schema(responses=OpenApiTypes.OBJECT, parameters=BY_ID)
    def get(self, request: Request, pk: int) -> Response:
        """Where and why a version does well or badly, as `validate --details` gives it."""
        from validation.details import version_details

        return Response(version_details(get_object_or_404(ModelVersion, pk=pk)))


class Retraining(APIView):
    @extend_schema(request=RetrainingSerializer, responses=STARTS_A_JOB, parameters=BY_ID)
    def post(self, request: Request, pk: int) -> Response:
        """Start a job that trains candidates from the newer reports."""
        area = get_object_or_404(StudyArea, pk=pk)
        return job_started(retraining_start, RetrainingSerializer, request, area=area)
