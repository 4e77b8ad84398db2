from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from occurrences.models import StudyArea
from validation.api import BY_ID
from validation.frozen.files import FORMATS
from validation.frozen.services import report_as_it_stands, report_freeze, report_share
from validation.frozen.views import download
from validation.models import FrozenReport

as_a_file = extend_schema(
    parameters=[*BY_ID, OpenApiParameter("ending", str, "path", enum=list(FORMATS))],
    responses={(200, "application/octet-stream"): OpenApiTypes.BINARY},
)


class FrozenReportSerializer(serializers.ModelSerializer):
    link = serializers.SerializerMethodField()

    class Meta:
        model = FrozenReport
        fields = ["id", "area", "title", "created_at", "link", "taxa"]
        read_only_fields = ["created_at", "taxa"]
        extra_kwargs = {"title": {"required": False}}

    def get_link(self, report: FrozenReport) -> str | None:
        path = report.shared_path
        return path and self.context["request"].build_absolute_uri(path)


class FrozenReportViewSet(mixins.CreateModelMixin, viewsets.ReadOnlyModelViewSet):
    """An area's accuracy as it stood when it was frozen, with each map's inputs."""

    queryset = FrozenReport.objects.all()
    serializer_class = FrozenReportSerializer
    filterset_fields = ["area"]

    def perform_create(self, serializer: FrozenReportSerializer) -> None:
        serializer.instance = report_freeze(user=self.request.user, **serializer.validated_data)

    @extend_schema(request=None, responses=FrozenReportSerializer)
    @action(detail=True, methods=["post", "delete"])
    def link(self, request: Request, pk: int) -> Response:
        """POST gives the report a link that needs no account. DELETE revokes it for good."""
        report = report_share(report=self.get_object(), shared=request.method == "POST")
        return Response(self.get_serializer(report).data)


class FrozenReportFile(APIView):
    @as_a_file
    def get(self, request: Request, pk: int, ending: str) -> FileResponse:
        """A frozen report as PDF, Excel or CSV."""
        return download(get_object_or_404(FrozenReport, pk=pk), ending)


class AccuracyFile(APIView):
    @as_a_file
    def get(self, request: Request, pk: int, ending: str) -> FileResponse:
        """An area's accuracy today, as PDF, Excel or CSV."""
        return download(report_as_it_stands(get_object_or_404(StudyArea, pk=pk)), ending)
