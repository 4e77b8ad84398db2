"""Each reply is the object that the command of the same name prints with `--json`."""

from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.payloads import validated
from models_app.models import Kind, ModelVersion
from occurrences.endpoints import STARTS_A_JOB, accepted
from occurrences.models import StudyArea, Taxon
from validation.api import BY_ID
from validation.improving.forms import require_backtest
from validation.improving.policy import policy_set
from validation.improving.selectors import policy_of, rival_of
from validation.improving.timeline import timeline
from validation.jobs import backtest_start, comparison_start
from validation.models.retraining import POLICY_FIELDS, Backtest, RetrainingPolicy

AN_OBJECT = OpenApiTypes.OBJECT


class RetrainingPolicySerializer(serializers.ModelSerializer):
    class Meta:
        model = RetrainingPolicy
        fields = POLICY_FIELDS


class MapKindSerializer(serializers.Serializer):
    kind = serializers.ChoiceField(Kind.choices, default=Kind.SUITABILITY.value)


class NewBacktestSerializer(MapKindSerializer):
    first_year = serializers.IntegerField()
    last_year = serializers.IntegerField()
    taxa = serializers.PrimaryKeyRelatedField(queryset=Taxon.objects.all(), many=True, default=list)
    rule = serializers.CharField(default=None)
    folds = serializers.IntegerField(default=None)


class RivalSerializer(serializers.Serializer):
    against = serializers.IntegerField(
        default=None, help_text="A version's number. Default: the current one."
    )


class Policy(APIView):
    @extend_schema(responses=RetrainingPolicySerializer, parameters=BY_ID)
    def get(self, request: Request, pk: int) -> Response:
        """When an area's maps are retrained and promoted unasked."""
        return Response(policy_of(get_object_or_404(StudyArea, pk=pk)).as_json())

    @extend_schema(
        request=RetrainingPolicySerializer, responses=RetrainingPolicySerializer, parameters=BY_ID
    )
    def patch(self, request: Request, pk: int) -> Response:
        """Change the policy."""
        area = get_object_or_404(StudyArea, pk=pk)
        values = validated(RetrainingPolicySerializer, request.data, partial=True)
        return Response(policy_set(area=area, user=request.user, **values).as_json())


class Backtests(APIView):
    @extend_schema(responses=AN_OBJECT, parameters=BY_ID)
    def get(self, request: Request, pk: int) -> Response:
        """An area's backtests, the latest first, each with its overall figures."""
        keys = ("id", "kind", "first_year", "last_year", "overall")
        stored = map(Backtest.as_json, get_object_or_404(StudyArea, pk=pk).backtests.all())
        return Response({"backtests": [{key: each[key] for key in keys} for each in stored]})

    @extend_schema(request=NewBacktestSerializer, responses=STARTS_A_JOB, parameters=BY_ID)
    def post(self, request: Request, pk: int) -> Response:
        """Start a job that replays past years, with and without retraining."""
        area = get_object_or_404(StudyArea, pk=pk)
        given = validated(NewBacktestSerializer, request.data)
        require_backtest(given)
        return accepted(backtest_start(area=area, user=request.user, **given))


class BacktestResult(APIView):
    @extend_schema(responses=AN_OBJECT, parameters=BY_ID)
    def get(self, request: Request, pk: int) -> Response:
        """One backtest, by year and by taxon."""
        return Response(get_object_or_404(Backtest, pk=pk).as_json())


class Drivers(APIView):
    @extend_schema(responses=AN_OBJECT, parameters=[*BY_ID, MapKindSerializer])
    def get(self, request: Request, pk: int) -> Response:
        """An exploratory random forest of the current maps' rates on metrics and effort."""
        from validation.improving.drivers import area_drivers

        area = get_object_or_404(StudyArea, pk=pk)
        return Response(area_drivers(area, **validated(MapKindSerializer, request.query_params)))


class VersionComparison(APIView):
    @extend_schema(responses=AN_OBJECT, parameters=[*BY_ID, RivalSerializer])
    def get(self, request: Request, pk: int) -> Response:
        """A version against another on the same reports."""
        from validation.improving.comparing import comparison_json

        return Response(comparison_json(*self._pair(pk, request.query_params)))

    @extend_schema(request=RivalSerializer, responses=STARTS_A_JOB, parameters=BY_ID)
    def post(self, request: Request, pk: int) -> Response:
        """Start a job that runs the trial and maps what changed. Retraining does this itself."""
        version, against = self._pair(pk, request.data)
        return accepted(comparison_start(version=version, against=against, user=request.user))

    def _pair(self, pk: int, data: Any) -> tuple[ModelVersion, ModelVersion]:
        version = get_object_or_404(ModelVersion, pk=pk)
        return version, rival_of(version, validated(RivalSerializer, data)["against"])


class Timeline(APIView):
    @extend_schema(responses=AN_OBJECT, parameters=BY_ID)
    def get(self, request: Request, pk: int) -> Response:
        """Every version of this map, and each promotion, the latest first."""
        return Response({"events": timeline(get_object_or_404(ModelVersion, pk=pk))})
