from drf_spectacular.utils import extend_schema
from rest_framework import permissions, serializers, viewsets
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.permissions import IsManager
from occurrences.endpoints import STARTS_A_JOB, job_started
from occurrences.jobs import area_adding_start
from occurrences.models import StudyArea


class AreaSerializer(serializers.ModelSerializer):
    class Meta:
        model = StudyArea
        fields = ["id", "name", "crs", "cell_size", "cells"]


class NewAreaSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=100)
    boundary = serializers.FileField()
    cell_size = serializers.IntegerField(min_value=1, help_text="In metres.")
    regions = serializers.FileField(default=None)
    crs = serializers.CharField(default=None)


class AreaViewSet(viewsets.ReadOnlyModelViewSet):
    """The study areas."""

    queryset = StudyArea.objects.defer("boundary")
    serializer_class = AreaSerializer

    def get_permissions(self) -> list[permissions.BasePermission]:
        is_reading = self.request.method in permissions.SAFE_METHODS
        return [permissions.AllowAny() if is_reading else IsManager()]

    @extend_schema(request=NewAreaSerializer, responses=STARTS_A_JOB)
    def create(self, request: Request) -> Response:
        """Start a job that adds an area, as `add_area` does. For managers."""
        return job_started(area_adding_start, NewAreaSerializer, request)
