"""A manager's threat models."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.pagination import CursorPagination
from rest_framework.request import Request
from rest_framework.response import Response

from fieldfare.cleaning.levels import LEVELS
from fieldfare.threat.settings import CHOICES, RANGES, STUDIES, YEARS
from occurrences.endpoints import STARTS_A_JOB, accepted, job_started
from threats import jobs
from threats.field_tests import field_tests
from threats.models import PredictionChange, ThreatVersion
from threats.recipe import TARGETS
from threats.versions import version_retire


class ThreatVersionSerializer(serializers.ModelSerializer):
    class Meta:
        model = ThreatVersion
        exclude = ["folder", "summary", "trained_on"]


class EvaluatedVersionSerializer(serializers.ModelSerializer):
    field_test = serializers.SerializerMethodField()

    class Meta:
        model = ThreatVersion
        exclude = ["folder"]

    def get_field_test(self, version: ThreatVersion) -> dict[str, Any]:
        return field_tests([version])[0].as_json()


class ThreatTrainingSerializer(serializers.Serializer):
    until = serializers.IntegerField(min_value=YEARS[0], max_value=YEARS[1], default=None)
    clean = serializers.ChoiceField(LEVELS, default="", allow_blank=True)
    area_layers = serializers.BooleanField(default=True)
    studies = serializers.ListField(child=serializers.ChoiceField(list(STUDIES)), default=list)
    target = serializers.FloatField(min_value=TARGETS[0], max_value=TARGETS[1], required=False)
    downsample = serializers.BooleanField(default=False)

    def get_fields(self) -> dict[str, serializers.Field]:
        fields = super().get_fields()
        for name, choices in CHOICES.items():
            fields[name] = serializers.ChoiceField(choices, required=False)
        for name, (least, most) in RANGES.items():
            fields[name] = serializers.IntegerField(min_value=least, max_value=most, required=False)
        return fields


class LatestVersionFirst(CursorPagination):
    ordering = "-number"
    page_size = 100


class ThreatVersionViewSet(viewsets.ReadOnlyModelViewSet):
    """Trained threat models. One alone comes with its evaluation and its field test."""

    queryset = ThreatVersion.objects.prefetch_related("world_layers", "area_layers")
    pagination_class = LatestVersionFirst
    filterset_fields = ["state"]

    def get_serializer_class(self) -> type[serializers.Serializer]:
        return EvaluatedVersionSerializer if self.action == "retrieve" else ThreatVersionSerializer

    @extend_schema(request=ThreatTrainingSerializer, responses=STARTS_A_JOB)
    def create(self, request: Request) -> Response:
        """Start a job that trains a version, as `assess` does."""
        return job_started(jobs.training_start, ThreatTrainingSerializer, request)

    @extend_schema(request=None, responses=STARTS_A_JOB)
    @action(detail=True, methods=["post"])
    def retrain(self, request: Request, pk: str) -> Response:
        """Start a job that trains this recipe on every assessment so far."""
        return accepted(jobs.training_start(user=request.user, **self.get_object().recipe))

    @extend_schema(request=None, responses=STARTS_A_JOB)
    @action(detail=True, methods=["post"])
    def promote(self, request: Request, pk: str) -> Response:
        """Start a job that makes this version current. Promoting an older one rolls back."""
        return accepted(jobs.promoting_start(user=request.user, version=self.get_object()))

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def retire(self, request: Request, pk: str) -> Response:
        """Set a candidate aside."""
        version_retire(version := self.get_object())
        return Response(self.get_serializer(version).data)


class PredictionChangeSerializer(serializers.ModelSerializer):
    class Meta:
        model = PredictionChange
        fields = "__all__"


class ChangeList(generics.ListAPIView):
    """Each time that reports turned the current model's call, `threatened` or not."""

    queryset = PredictionChange.objects.all()
    serializer_class = PredictionChangeSerializer
    filterset_fields = ["taxon"]
