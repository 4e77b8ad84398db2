from rest_framework import mixins, serializers, viewsets

from jobs.models import Job


class JobSerializer(serializers.ModelSerializer):
    class Meta:
        model = Job
        fields = ["id", "title", "state", "progress", "step", "lines", "next_url", "created_at"]


class JobViewSet(mixins.RetrieveModelMixin, viewsets.GenericViewSet):
    """The progress and result of long work, such as retraining."""

    queryset = Job.objects.all()
    serializer_class = JobSerializer
