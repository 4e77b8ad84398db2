from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, status, viewsets
from rest_framework.decorators import action
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.payloads import validated
from accounts.permissions import IsVolunteer, IsVolunteerOrReading
from occurrences.api.report_serializers import (
    NewReportSerializer,
    PhotoSerializer,
    ReportCollectionSerializer,
    ReportEditSerializer,
    ReportSerializer,
)
from occurrences.filters import ReportFilter
from occurrences.models import Observation, Photo
from occurrences.photos import photo_hide, shown_photos
from occurrences.reporting import (
    Sighting,
    observation_edit,
    observation_submit,
    observation_withdraw,
)
from occurrences.visibility import observations_for


class ReportViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, viewsets.GenericViewSet):
    """Reports of species, each as precise as the viewer may see it."""

    permission_classes = [IsVolunteerOrReading]
    serializer_class = ReportSerializer
    filterset_class = ReportFilter
    lookup_value_regex = r"\d+"

    def get_queryset(self) -> QuerySet[Observation]:
        reports = observations_for(self.request.user).select_related("taxon", "observer")
        return reports.prefetch_related(shown_photos(self.request.user))

    @extend_schema(request=NewReportSerializer, responses={201: ReportSerializer})
    def create(self, request: Request) -> Response:
        """Send a report, as JSON or, with photos, as a multipart form."""
        said = validated(NewReportSerializer, request.data)
        if said.pop("account", request.user.pk) != request.user.pk:
            raise PermissionDenied(_("This report was made under another account."))
        extras = _take(said, "key", "photos")
        report = observation_submit(observer=request.user, sighting=Sighting(**said), **extras)
        return self._reply(report, status.HTTP_201_CREATED)

    @extend_schema(request=ReportEditSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        """Edit your own report. A change to what an expert rules on reopens its review."""
        report = self.get_object()
        said = validated(ReportEditSerializer, request.data, partial=True)
        extras = _take(said, "revision", "photos", "remove_photos")
        observation_edit(observation_id=report.pk, observer=request.user, changes=said, **extras)
        return self._reply(report)

    @extend_schema(request=None, responses=ReportSerializer)
    @action(["POST", "DELETE"], detail=True, permission_classes=[IsVolunteer])
    def withdrawal(self, request: Request, pk: str) -> Response:
        """POST withdraws your own report, and DELETE puts it back."""
        report, withdrawn = self.get_object(), request.method == "POST"
        observation_withdraw(observation_id=report.pk, observer=request.user, withdrawn=withdrawn)
        return self._reply(report)

    @extend_schema(responses=ReportCollectionSerializer, filters=True)
    @action(detail=False)
    def geojson(self, request: Request) -> Response:
        """The list as a GeoJSON FeatureCollection. `next` is the address of the next page."""
        features = self.paginate_queryset(self.filter_queryset(self.get_queryset()))
        page = {"features": features, "next": self.paginator.get_next_link()}
        collection = ReportCollectionSerializer(page, context=self.get_serializer_context())
        return Response(collection.data, content_type="application/geo+json")

    def _reply(self, report: Observation, code: int = status.HTTP_200_OK) -> Response:
        return Response(self.get_serializer(self.get_queryset().get(pk=report.pk)).data, code)


class PhotoViewSet(mixins.RetrieveModelMixin, mixins.UpdateModelMixin, viewsets.GenericViewSet):
    """A manager hides a photo, or shows it again."""

    queryset = Photo.objects.all()
    serializer_class = PhotoSerializer

    def perform_update(self, serializer: PhotoSerializer) -> None:
        hidden = serializer.validated_data.get("hidden", serializer.instance.hidden)
        photo_hide(photo=serializer.instance, manager=self.request.user, hidden=hidden)


def _take(given: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: given.pop(name) for name in names if name in given}
