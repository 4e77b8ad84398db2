from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, pagination, permissions, serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import has_role
from accounts.models import Role
from accounts.payloads import validated
from occurrences.endpoints import GivesAFile
from occurrences.models import Taxon
from threats.explaining import explanation_for, reasons
from threats.richness import SIZES, richness_for
from threats.selectors import current_version
from threats.table import CAVEAT, ThreatFilter, priorities, threat_table


class ThreatSerializer(serializers.Serializer):
    taxon = serializers.IntegerField(source="pk")
    name = serializers.CharField()
    probability = serializers.FloatField(allow_null=True, help_text="Null if it is not covered.")
    threatened = serializers.BooleanField(allow_null=True)
    uncertain = serializers.BooleanField(allow_null=True)
    invasive = serializers.BooleanField()
    category = serializers.CharField(allow_null=True, help_text="Of its standing assessment.")
    criteria = serializers.CharField(allow_null=True)
    year = serializers.IntegerField(allow_null=True)
    assessed_as = serializers.CharField(allow_null=True)
    assessment_id = serializers.CharField(allow_null=True)
    note = serializers.SerializerMethodField()

    def get_note(self, taxon: Taxon) -> str:
        return str(CAVEAT)


class ExplainedThreatSerializer(ThreatSerializer):
    explanation = serializers.SerializerMethodField(
        help_text="SHAP values. Null unless you may see every record of the taxon."
    )

    def get_explanation(self, taxon: Taxon) -> dict[str, Any] | None:
        found = explanation_for(self.context["request"].user, current_version(), taxon)
        return found and found | {"reasons": reasons(found)}


class ThreatView(generics.GenericAPIView):
    permission_classes = [permissions.AllowAny]
    serializer_class: Any = ThreatSerializer

    def get_queryset(self) -> QuerySet[Taxon]:
        if getattr(self, "swagger_fake_view", False):
            return Taxon.objects.none()
        return self.taxa(current_version())

    taxa = staticmethod(threat_table)


class ThreatList(ThreatView, generics.ListAPIView):
    """Every taxon's preliminary prediction by the current threat model."""

    filterset_class = ThreatFilter


class ThreatDetail(ThreatView, generics.RetrieveAPIView):
    """One taxon's prediction, and why."""

    serializer_class = ExplainedThreatSerializer


class ByRank(pagination.PageNumberPagination):
    page_size = 100


class PriorityList(ThreatView, generics.ListAPIView):
    """The taxa that have no assessment or are Data Deficient, the likeliest threatened first."""

    pagination_class = ByRank
    taxa = staticmethod(priorities)


class TableDownload(GivesAFile):
    permission_classes = [permissions.AllowAny]

    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.STR})
    def get(self, request: Request) -> HttpResponse:
        """Every taxon's prediction, assessment and priority."""
        from threats.downloads import table_csv

        text = table_csv(current_version(), exact=has_role(request.user, Role.MANAGER))
        headers = {"Content-Disposition": content_disposition_header(True, "threats.csv")}
        return HttpResponse(text, "text/csv; charset=utf-8", headers=headers)


class SquareSerializer(serializers.Serializer):
    size = serializers.ChoiceField(
        [f"{size:g}" for size in SIZES], required=False, help_text="Degrees. Default: to fit."
    )


class Richness(views.APIView):
    permission_classes = [permissions.AllowAny]

    @extend_schema(parameters=[SquareSerializer], responses=OpenApiTypes.OBJECT)
    def get(self, request: Request) -> Response:
        """GeoJSON squares, with how many taxa recorded there are likely `threatened`."""
        size = float(validated(SquareSerializer, request.query_params).get("size", 0))
        return Response(richness_for(request.user, current_version(), size))
