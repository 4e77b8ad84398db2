from collections.abc import Callable
from functools import partial
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse

from models_app.analysis.jobs import analysis_start, scenario_start
from models_app.analysis.scenarios import LONGEST_NAME, scenario_delete
from models_app.analysis.storing import analysis_delete
from models_app.analysis.wording import findings
from models_app.layers.api import ForAreaSerializer, names_field
from models_app.models import Analysis, AnalysisKind, ModelVersion, Scenario
from occurrences.endpoints import STARTS_A_JOB, job_started
from occurrences.models import StudyArea


class AnalysisSerializer(serializers.ModelSerializer):
    findings = serializers.SerializerMethodField()
    rasters = serializers.SerializerMethodField()

    class Meta:
        model = Analysis
        fields = [
            *("id", "area", "kind", "title", "versions", "created_at", "findings", "figures"),
            "rasters",
        ]

    def get_findings(self, analysis: Analysis) -> list[str]:
        return findings(analysis)

    def get_rasters(self, analysis: Analysis) -> dict[str, str]:
        link = partial(reverse, "analysis_raster", request=self.context["request"])
        return {name: link([analysis.pk, name]) for name in analysis.rasters}


class ForVersionSerializer(serializers.Serializer):
    version = serializers.PrimaryKeyRelatedField(queryset=ModelVersion.objects.all())


class TransferSerializer(ForVersionSerializer):
    onto = serializers.PrimaryKeyRelatedField(queryset=StudyArea.objects.all(), required=False)
    scenario = serializers.CharField(required=False, help_text="Its name.")


class RichnessSerializer(ForAreaSerializer):
    group = serializers.CharField(required=False)
    rare = serializers.BooleanField(required=False)


class MapPairSerializer(ForAreaSerializer):
    first = serializers.CharField(help_text="TAXON, TAXON:VERSION, or a richness map's id.")
    second = serializers.CharField()
    cell_size = serializers.IntegerField(required=False, help_text="In metres.")


class RegressionSerializer(ForAreaSerializer):
    traits = serializers.FileField(required=False)
    interactions = serializers.BooleanField(required=False)


def _starts(kind: str, given: type[serializers.Serializer], summary: str) -> Callable[..., Any]:
    def start(view: viewsets.ViewSet, request: Request) -> Response:
        return job_started(analysis_start, given, request, kind=kind)

    start.__name__ = str(kind)
    described = extend_schema(request=given, responses=STARTS_A_JOB, description=summary)
    return described(action(detail=False, methods=["post"])(start))


class AnalysisViewSet(mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet):
    """Maps and figures derived from versions. Each POST starts a job that makes one."""

    queryset = Analysis.objects.select_related("area").defer("area__boundary")
    queryset = queryset.prefetch_related("versions")
    serializer_class = AnalysisSerializer
    filterset_fields = ["area", "kind", "versions"]

    disagreement = _starts(
        AnalysisKind.DISAGREEMENT, ForVersionSerializer, "As `map_disagreement`."
    )
    novelty = _starts(AnalysisKind.NOVELTY, ForVersionSerializer, "As `map_novelty`.")
    transfer = _starts(AnalysisKind.TRANSFER, TransferSerializer, "As `project_map`.")
    richness = _starts(AnalysisKind.RICHNESS, RichnessSerializer, "As `map_richness`.")
    comparison = _starts(AnalysisKind.COMPARISON, MapPairSerializer, "As `compare_maps`.")
    regression = _starts(AnalysisKind.REGRESSION, RegressionSerializer, "As `explain_performance`.")

    def perform_destroy(self, analysis: Analysis) -> None:
        analysis_delete(analysis)


class ScenarioSerializer(serializers.ModelSerializer):
    layers = serializers.ListField(child=serializers.CharField(), source="layer_names")

    class Meta:
        model = Scenario
        fields = ["id", "area", "name", "layers", "created_at"]


class ScenarioUploadSerializer(ForAreaSerializer):
    name = serializers.CharField(max_length=LONGEST_NAME)
    rasters = serializers.ListField(child=serializers.FileField(), allow_empty=False)
    only = names_field()
    crs = serializers.CharField(required=False)


class ScenarioViewSet(mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet):
    """Rasters that replace some of an area's layers in a projection."""

    queryset = Scenario.objects.all()
    serializer_class = ScenarioSerializer
    filterset_fields = ["area"]

    @extend_schema(request=ScenarioUploadSerializer, responses=STARTS_A_JOB)
    def create(self, request: Request) -> Response:
        """Start a job that aligns and stores a scenario, as `add_scenario` does."""
        return job_started(scenario_start, ScenarioUploadSerializer, request)

    def perform_destroy(self, scenario: Scenario) -> None:
        scenario_delete(scenario)
