"""An expert's queue, with flags and the evidence on each report."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers, viewsets
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from accounts.permissions import IsExpert
from occurrences.api.reports import ReportSerializer
from occurrences.forms.review import QueueForm
from occurrences.models.flag import FlagKind
from occurrences.photos import shown_photos
from occurrences.reviewing.decisions import latest_review
from occurrences.reviewing.evidence import observer_record, verified_nearby
from occurrences.reviewing.queue import Position, queue_page
from occurrences.scopes import covered_by
from occurrences.visibility import observations_for

PAGE_SIZE = 100


class FlagSerializer(serializers.Serializer):
    kind = serializers.ChoiceField(FlagKind.choices)
    reason = serializers.CharField()


class QueuedSerializer(serializers.Serializer):
    report = ReportSerializer(source="*")
    flags = FlagSerializer(
        source="screening.flags", many=True, allow_null=True, help_text="Null until it is checked."
    )


class QueuePageSerializer(serializers.Serializer):
    next = serializers.URLField(allow_null=True)
    results = QueuedSerializer(many=True)


class NeighbourSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    taxon = serializers.IntegerField(source="taxon_id")
    km = serializers.FloatField(source="distance.km", help_text="To its cell's centre if inexact.")
    exact = serializers.BooleanField()


class EvidenceSerializer(QueuedSerializer):
    latest_review = serializers.IntegerField(source="latest.pk", allow_null=True)
    nearby = NeighbourSerializer(many=True)
    observer_record = serializers.DictField(
        source="record", child=serializers.DictField(), allow_null=True
    )


class QueueViewSet(viewsets.ViewSet):
    """The reports in your scope that wait for review, most pressing first."""

    permission_classes = [IsExpert]
    lookup_value_regex = r"\d{1,18}"

    @extend_schema(
        operation_id="queue_list",
        parameters=[
            OpenApiParameter("taxon", str, description="A scientific or common name."),
            OpenApiParameter("flag", str, enum=FlagKind.values),
            OpenApiParameter("on_hold", bool, description="Awaiting a reply or a second expert."),
            OpenApiParameter("after", str, description="The cursor that `next` carries."),
        ],
        responses=QueuePageSerializer,
    )
    def list(self, request: Request) -> Response:
        filters = QueueForm(request.query_params)
        if not filters.is_valid():
            raise ValidationError(filters.errors)
        queue = filters.queue(request.user).prefetch_related(shown_photos(request.user))
        page = queue_page(queue, filters.cleaned_data["after"], PAGE_SIZE + 1)
        following = None
        if len(page) > PAGE_SIZE:
            address = request.build_absolute_uri()
            following = replace_query_param(address, "after", str(Position.of(page[-2])))
        shown = {"next": following, "results": page[:PAGE_SIZE]}
        return Response(QueuePageSerializer(shown, context={"request": request}).data)

    @extend_schema(
        parameters=[OpenApiParameter("id", int, OpenApiParameter.PATH)],
        responses=EvidenceSerializer,
    )
    def retrieve(self, request: Request, pk: str) -> Response:
        """One report in your scope, with nearby verified reports and its observer's record."""
        covered = observations_for(request.user).filter(covered_by(request.user))
        report = get_object_or_404(covered.prefetch_related(shown_photos(request.user)), pk=pk)
        vars(report).update(
            latest=latest_review(report),
            nearby=verified_nearby(report, request.user),
            record=observer_record(report),
        )
        return Response(EvidenceSerializer(report, context={"request": request}).data)
