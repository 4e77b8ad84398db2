from typing import Any

from rest_framework import mixins, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.response import Response

from occurrences.imports.api import accepted, starts_job
from occurrences.models import Sync
from occurrences.sync.services import sync_remove, sync_set, sync_start


class NamesField(serializers.ListField):
    child = serializers.CharField()

    def to_representation(self, taxa: Any) -> list[str]:
        return [taxon.name for taxon in taxa.all()]


class SyncSerializer(serializers.ModelSerializer):
    taxa = NamesField(required=False, help_text="Default: those reported in the area so far.")

    class Meta:
        model = Sync
        read_only_fields = ["due_at", "finished_at", "failure", "remarks"]
        fields = ["id", "area", "service", "taxa", "daily", *read_only_fields]
        validators: list[Any] = []

    def create(self, fields: dict[str, Any]) -> Sync:
        return sync_set(**fields, user=self.context["request"].user)


class SyncViewSet(mixins.CreateModelMixin, mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet):
    """What each area fetches from iNaturalist and GBIF. Posting one again changes it."""

    queryset = Sync.objects.prefetch_related("taxa")
    serializer_class = SyncSerializer

    @starts_job
    @action(detail=True, methods=["post"])
    def run(self, request: Any, pk: str) -> Response:
        """Fetch what is new or changed now."""
        return accepted(sync_start(sync=self.get_object(), user=request.user))

    def perform_destroy(self, instance: Sync) -> None:
        sync_remove(instance)
