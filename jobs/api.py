from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from jobs.models import Job
from jobs.services import job_cancel, job_retry


class JobSerializer(serializers.ModelSerializer):
    class Meta:
        model = Job
        fields = ["id", "title", "state", "progress", "step", "lines", "next_url", "created_at"]


class JobViewSet(viewsets.ReadOnlyModelViewSet):
    """The progress and result of long work, such as retraining."""

    queryset = Job.objects.all()
    serializer_class = JobSerializer
    filterset_fields = ["state"]

    @extend_schema(request=None)
    @action(detail=True, methods=["post"], filter_backends=[])
    def cancel(self, request: Request, pk: str) -> Response:
        """Stop a job that is waiting or running."""
        job_cancel(self.get_object())
        return self.retrieve(request)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"], filter_backends=[])
    def retry(self, request: Request, pk: str) -> Response:
        """Queue a failed or cancelled job again."""
        job_retry(self.get_object(), user=request.user)
        return self.retrieve(request)
