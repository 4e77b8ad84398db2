from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.cache import add_never_cache_headers
from django.utils.http import content_disposition_header
from django.utils.module_loading import import_string
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, permissions, serializers, status, views
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.payloads import validated
from accounts.permissions import IsExpert
from fieldfare.ranges.criterion_b import CAVEAT
from occurrences.endpoints import GivesAFile
from occurrences.models import RangeExclusion, Taxon, TaxonRange
from occurrences.ranges.drawing import drawing_of
from occurrences.ranges.exclusions import (
    LONGEST_REASON,
    exclusions_for,
    report_leave_out,
    report_put_back,
)
from occurrences.ranges.selectors import RangeFilter, ranges_for


class RangeSerializer(serializers.ModelSerializer):
    name = serializers.CharField(source="taxon.name")
    category = serializers.CharField(help_text="CR, EN, VU, LC or NT, or empty if any is withheld.")
    note = serializers.SerializerMethodField()

    class Meta:
        model = TaxonRange
        exclude = ["id", "drawing", "squares"]

    def get_note(self, stored: TaxonRange) -> str:
        return CAVEAT


class ExclusionSerializer(serializers.ModelSerializer):
    report = serializers.IntegerField(source="observation_id", min_value=1, max_value=2**62)
    reason = serializers.CharField(max_length=LONGEST_REASON)
    whole_place = serializers.BooleanField(default=False, write_only=True)
    expert = serializers.CharField(read_only=True)

    class Meta:
        model = RangeExclusion
        fields = ["report", "reason", "whole_place", "expert", "created_at"]


class RangesView(generics.GenericAPIView):
    permission_classes: list[Any] = [permissions.AllowAny]
    serializer_class = RangeSerializer
    queryset = TaxonRange.objects.none()
    filterset_class: Any = RangeFilter
    lookup_field = "taxon"

    def get_queryset(self) -> QuerySet[TaxonRange]:
        return ranges_for(self.request.user)


class RangeList(RangesView, generics.ListAPIView):
    """Each taxon's range. A `public` one is made from the reports that are not obscured."""

    def paginate_queryset(self, queryset: Any) -> Any:
        # A range's own id changes whenever it is worked out again.
        paginator: Any = self.paginator
        paginator.ordering = "-taxon_id"
        return super().paginate_queryset(queryset)


class RangeDetail(RangesView, generics.RetrieveAPIView):
    """One taxon's range."""


class RangeShape(RangesView):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, taxon: int) -> Response:
        """`hull` and `cells` as GeoJSON geometries, and the reports at the hull's `corners`."""
        return Response(drawing_of(self.get_object()))


class RangeDownload(GivesAFile, RangesView):
    pagination_class = None
    # A function in `downloads`, which loads pandas and GDAL.
    writer = file_name = media_type = ""

    @extend_schema(filters=True, responses={(200, "*/*"): OpenApiTypes.BINARY})
    def get(self, request: Request) -> HttpResponse:
        """The filtered ranges as one file. Points and hulls are of those that you get in full."""
        write = import_string(f"occurrences.ranges.downloads.{self.writer}")
        content = write(self.filter_queryset(self.get_queryset()), request.user)
        reply = HttpResponse(content, content_type=self.media_type)
        reply["Content-Disposition"] = content_disposition_header(True, self.file_name)
        add_never_cache_headers(reply)
        return reply


class TableDownload(RangeDownload):
    writer, file_name, media_type = "table_csv", "ranges.csv", "text/csv; charset=utf-8"


class PointsDownload(TableDownload):
    permission_classes = [IsExpert]
    writer, file_name = "points_csv", "points.csv"


class HullsDownload(PointsDownload):
    writer, file_name, media_type = "hulls_zip", "hulls.zip", "application/zip"


class ExclusionList(views.APIView):
    permission_classes = [IsExpert]

    @extend_schema(responses=ExclusionSerializer(many=True))
    def get(self, request: Request, taxon: int) -> Response:
        """The reports in your scope that are left out of this taxon's range."""
        left_out = exclusions_for(request.user, get_object_or_404(Taxon, pk=taxon))
        return Response(ExclusionSerializer(left_out.select_related("expert"), many=True).data)

    @extend_schema(request=ExclusionSerializer, responses={204: None})
    def post(self, request: Request, taxon: int) -> Response:
        """Leave a report out. The range is up to date when this returns."""
        given = validated(ExclusionSerializer, request.data)
        report_leave_out(
            taxon=get_object_or_404(Taxon, pk=taxon),
            report_id=given.pop("observation_id"),
            expert=request.user,
            **given,
        )
        return Response(status=status.HTTP_204_NO_CONTENT)


class ExclusionDetail(views.APIView):
    permission_classes = [IsExpert]

    @extend_schema(responses={204: None})
    def delete(self, request: Request, taxon: int, report: int) -> Response:
        """Put a report back."""
        chosen = get_object_or_404(Taxon, pk=taxon)
        report_put_back(taxon=chosen, report_id=report, expert=request.user)
        return Response(status=status.HTTP_204_NO_CONTENT)
