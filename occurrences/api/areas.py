from rest_framework import permissions, serializers, viewsets

from occurrences.models import StudyArea


class AreaSerializer(serializers.ModelSerializer):
    class Meta:
        model = StudyArea
        fields = ["id", "name", "crs", "cell_size", "cells"]


class AreaViewSet(viewsets.ReadOnlyModelViewSet):
    """The study areas."""

    permission_classes = [permissions.AllowAny]
    queryset = StudyArea.objects.defer("boundary")
    serializer_class = AreaSerializer
