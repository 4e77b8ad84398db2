from django.db.models import QuerySet
from rest_framework import generics, serializers

from accounts.permissions import IsVolunteer
from occurrences.api.report_serializers import ReportSerializer
from occurrences.filters import ReportFilter
from occurrences.models import Observation
from portal.volunteer.outcomes import own_reports


class OwnReportSerializer(ReportSerializer):
    expert_comment = serializers.CharField(allow_null=True)
    map_expected = serializers.BooleanField(
        allow_null=True, help_text="Null until the report is verified, and where there is no map."
    )
    map_kind = serializers.CharField(
        read_only=True, allow_null=True, help_text="suitability or, for a report of harm, risk."
    )
    map_outcome = serializers.CharField(
        allow_null=True, help_text="Hit, miss, or why the report does not count in the map's test."
    )

    class Meta(ReportSerializer.Meta):
        fields = [
            *ReportSerializer.Meta.fields,
            "expert_comment",
            "map_kind",
            "map_expected",
            "map_outcome",
        ]


class OwnReports(generics.ListAPIView):
    """Your own reports, and what became of them."""

    permission_classes = [IsVolunteer]
    serializer_class = OwnReportSerializer
    filterset_class = ReportFilter
    queryset = Observation.objects.none()

    def get_queryset(self) -> QuerySet[Observation]:
        return own_reports(self.request.user)
