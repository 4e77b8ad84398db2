from dataclasses import fields
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse

from fieldfare.cleaning.levels import LEVELS
from fieldfare.suitability.settings import Settings
from models_app.jobs import training_start
from models_app.models import Kind, ModelVersion
from models_app.versions import version_promote
from occurrences.endpoints import STARTS_A_JOB, job_started
from occurrences.models import StudyArea, Taxon

_FIELD_FOR: dict[type, serializers.Field] = {
    str: serializers.CharField(allow_blank=True),
    bool: serializers.BooleanField(),
    int: serializers.IntegerField(),
    float: serializers.FloatField(),
    tuple: serializers.ListField(child=serializers.CharField()),
}


class VersionSerializer(serializers.ModelSerializer):
    taxon_name = serializers.CharField(source="taxon.name")
    rasters = serializers.SerializerMethodField()
    card = serializers.HyperlinkedIdentityField("version_card_file")

    class Meta:
        model = ModelVersion
        fields = [
            *("id", "area", "taxon", "taxon_name", "kind", "number", "state", "cutoff"),
            *("created_at", "suitable_share", "settings", "clean_level", "summary", "rasters"),
            "card",
        ]

    def get_rasters(self, version: ModelVersion) -> dict[str, str]:
        request = self.context["request"]
        return {
            name: reverse("version_raster", [version.pk, name], request=request)
            for name in version.rasters
        }


class TrainingSerializer(serializers.Serializer):
    area = serializers.PrimaryKeyRelatedField(queryset=StudyArea.objects.all())
    taxa = serializers.PrimaryKeyRelatedField(
        queryset=Taxon.objects.all(), many=True, default=list, help_text="None means all."
    )
    until = serializers.DateField(default=None, allow_null=True)
    kind = serializers.ChoiceField(Kind.choices, default=Kind.SUITABILITY)
    clean = serializers.ChoiceField(LEVELS, default="", allow_blank=True)
    settings = serializers.DictField(default=dict, help_text="Any of a version's settings.")

    def validate_settings(self, given: dict[str, Any]) -> Settings:
        defaults = {field.name: field.default for field in fields(Settings)}
        checked = {}
        for name, value in given.items():
            if name not in defaults:
                raise serializers.ValidationError(f"{name} is not one of {', '.join(defaults)}.")
            try:
                checked[name] = _FIELD_FOR[type(defaults[name])].run_validation(value)
            except serializers.ValidationError as error:
                raise serializers.ValidationError({name: error.detail}) from None
        return Settings(**checked)


class VersionViewSet(viewsets.ReadOnlyModelViewSet):
    """Trained maps. Only a version's state ever changes."""

    queryset = ModelVersion.objects.select_related("taxon")
    serializer_class = VersionSerializer
    filterset_fields = ["area", "taxon", "kind", "state"]

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def promote(self, request: Request, pk: str) -> Response:
        """Make this version current. Promoting an older one rolls back."""
        version = version_promote(version=self.get_object(), user=request.user)
        return Response(self.get_serializer(version).data)

    @extend_schema(request=TrainingSerializer, responses=STARTS_A_JOB)
    @action(detail=False, methods=["post"])
    def train(self, request: Request) -> Response:
        """Start a job that trains versions, as `train` does."""
        return job_started(training_start, TrainingSerializer, request)
