from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, status, viewsets
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.permissions import IsVolunteerOrReading
from occurrences.filters import ReportFilter
from occurrences.models import Finding, Observation, Status, Taxon
from occurrences.reporting import LONGEST_NOTES, Sighting, observation_submit
from occurrences.visibility import observations_for


class ReportSerializer(serializers.ModelSerializer):
    taxon_name = serializers.CharField(source="taxon.name", allow_null=True)
    status = serializers.ChoiceField(Status.choices)
    longitude = serializers.FloatField(source="shown_point.x")
    latitude = serializers.FloatField(source="shown_point.y")
    exact = serializers.BooleanField(help_text="If false, the point is the centre of a 0.2° cell.")
    observer = serializers.CharField(source="credit")

    class Meta:
        model = Observation
        fields = [
            *("id", "taxon", "taxon_name", "finding", "status", "revision", "first_day"),
            *("last_day", "longitude", "latitude", "exact", "accuracy_m", "notes", "observer"),
            *("licence", "source"),
        ]

    def to_representation(self, report: Any) -> dict[str, Any]:
        shown = super().to_representation(report)
        return shown if report.exact else shown | {"accuracy_m": None, "notes": ""}


class SightingSerializer(serializers.Serializer):
    key = serializers.UUIDField(required=False, help_text="Sending a key again stores nothing new.")
    taxon = serializers.PrimaryKeyRelatedField(queryset=Taxon.objects.all())
    longitude = serializers.FloatField()
    latitude = serializers.FloatField()
    day = serializers.DateField()
    finding = serializers.ChoiceField(Finding.choices, required=False)
    accuracy_m = serializers.FloatField(required=False, allow_null=True)
    notes = serializers.CharField(required=False, allow_blank=True, max_length=LONGEST_NOTES)


class ReportViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, viewsets.GenericViewSet):
    """Reports of species, each as precise as the viewer may see it."""

    permission_classes = [IsVolunteerOrReading]
    serializer_class = ReportSerializer
    filterset_class = ReportFilter

    def get_queryset(self) -> QuerySet[Observation]:
        return observations_for(self.request.user).select_related("taxon", "observer")

    @extend_schema(request=SightingSerializer, responses={201: ReportSerializer})
    def create(self, request: Request) -> Response:
        given = SightingSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        key = given.validated_data.pop("key", None)
        sighting = Sighting(**given.validated_data)
        report = observation_submit(observer=request.user, sighting=sighting, key=key)
        shown = self.get_serializer(self.get_queryset().get(pk=report.pk))
        return Response(shown.data, status.HTTP_201_CREATED)
