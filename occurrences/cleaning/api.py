from django.db.models import F, QuerySet
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics, serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from fieldfare.cleaning.levels import Flag
from occurrences.cleaning.forms import FlaggedForm
from occurrences.cleaning.jobs import cleaning_start
from occurrences.cleaning.results import latest_checks
from occurrences.endpoints import STARTS_A_JOB, job_started
from occurrences.models import CleaningFlags


class ReferencesSerializer(serializers.Serializer):
    institutions = serializers.FileField(default=None)
    native_ranges = serializers.FileField(default=None)
    crs = serializers.CharField(default=None)


class FlaggedSerializer(serializers.ModelSerializer):
    report = serializers.IntegerField(source="pk")
    flags = serializers.SerializerMethodField()

    class Meta:
        model = CleaningFlags
        fields = ["report", "taxon", "flags"]

    def get_flags(self, row: CleaningFlags) -> list[str]:
        return [flag.key for flag in Flag(row.flags)]


class CleaningView(views.APIView):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request) -> Response:
        """The counts by flag, level and taxon, as `clean_records` prints them. For managers."""
        return Response(latest_checks().tally)

    @extend_schema(request=ReferencesSerializer, responses=STARTS_A_JOB)
    def post(self, request: Request) -> Response:
        """Start a job that loads any files given, and checks the reports. For managers."""
        return job_started(cleaning_start, ReferencesSerializer, request)


@extend_schema(
    parameters=[
        OpenApiParameter("flag", enum=[flag.key for flag in Flag]),
        OpenApiParameter("taxon", int),
    ]
)
class FlaggedView(generics.ListAPIView):
    """The flagged reports. Lacking a specimen or sharing a place counts only if asked for."""

    serializer_class = FlaggedSerializer
    queryset = CleaningFlags.objects.none()
    filter_backends = ()

    def get_queryset(self) -> QuerySet[CleaningFlags]:
        if not (form := FlaggedForm(self.request.GET)).is_valid():
            raise serializers.ValidationError(form.errors)
        rows = latest_checks().flagged(form.cleaned_data["flag"], form.cleaned_data["taxon"])
        return rows.annotate(id=F("pk"))
