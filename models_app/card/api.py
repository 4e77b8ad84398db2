from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from models_app.models import ModelVersion
from occurrences.endpoints import STARTS_A_JOB, accepted, job_started
from occurrences.models import StudyArea


class LayerSetsSerializer(serializers.Serializer):
    sets = serializers.ListField(
        child=serializers.ListField(child=serializers.CharField()), default=list
    )
    learner = serializers.CharField(default="maxent")
    spatial = serializers.BooleanField(default=False, help_text="Test on spatial blocks.")


class DiagnosticsViewSet(viewsets.GenericViewSet):
    queryset = ModelVersion.objects.select_related("taxon").defer("summary")

    @extend_schema(responses=OpenApiTypes.OBJECT)
    @action(detail=True)
    def diagnostics(self, request: Request, pk: str) -> Response:
        """Every measure, importance, response curves and correlations, as `explain` gives them."""
        from fieldfare.diagnostics.explanation import explain
        from models_app.card.services import stored_model

        return Response(explain(stored_model(self.get_object())))

    @extend_schema(responses=OpenApiTypes.OBJECT)
    @action(detail=True, url_path="layer-sets")
    def layer_sets(self, request: Request, pk: str) -> Response:
        """The latest comparison of layers. It has no rows until one has been started."""
        from fieldfare.diagnostics.comparison import latest_comparison
        from models_app.card.services import stored_model

        return Response(latest_comparison(stored_model(self.get_object())) or {"rows": []})

    @extend_schema(request=LayerSetsSerializer, responses=STARTS_A_JOB)
    @layer_sets.mapping.post
    def compare(self, request: Request, pk: str) -> Response:
        """Start a job that compares layers, as `compare_layers` does."""
        from models_app.card.jobs import comparing_start

        return job_started(comparing_start, LayerSetsSerializer, request, version=self.get_object())


class TopLayersViewSet(viewsets.GenericViewSet):
    queryset = StudyArea.objects.all()

    @extend_schema(responses=OpenApiTypes.OBJECT)
    @action(detail=True, url_path="top-layers")
    def top_layers(self, request: Request, pk: str) -> Response:
        """How often each layer is in a model's top three. Taxa not yet counted are `waiting`."""
        from models_app.card.services import top_layers

        return Response(top_layers(self.get_object()))

    @extend_schema(request=None, responses=STARTS_A_JOB)
    @top_layers.mapping.post
    def rank(self, request: Request, pk: str) -> Response:
        """Start a job that counts the taxa that are waiting."""
        from models_app.card.jobs import ranking_start

        return accepted(ranking_start(area=self.get_object(), user=request.user))
