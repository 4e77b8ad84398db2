from typing import Any

from django.http import StreamingHttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, status, viewsets
from rest_framework.decorators import action
from rest_framework.response import Response

from accounts.payloads import validated
from jobs.api import JobSerializer
from occurrences.endpoints import STARTS_A_JOB, accepted
from occurrences.imports import drafts, skipped
from occurrences.models import ImportDraft, ImportRun

starts_job = extend_schema(request=None, responses=STARTS_A_JOB)
gives_csv = extend_schema(responses={(200, "text/csv"): str})


def _text(help_text: str, longest: int) -> serializers.CharField:
    return serializers.CharField(
        required=False, allow_blank=True, max_length=longest, help_text=help_text
    )


class ImportOptionsSerializer(serializers.Serializer):
    vouched = serializers.BooleanField(required=False, help_text="For rows with no status.")
    date_order = serializers.ChoiceField(["dmy", "mdy", "ymd"], required=False, allow_blank=True)
    crs = _text("For a file that does not say, such as EPSG:32612.", 2000)
    encoding = _text("For a file that does not say, such as cp1250.", 40)
    dataset = _text("Lets a table's own identifiers name its rows.", 100)
    columns = serializers.JSONField(required=False, help_text='Such as {"taxon": "Art"}.')

    def validate_columns(self, columns: Any) -> dict[str, str]:
        return serializers.DictField(child=_text("", 1000)).run_validation(columns)


class ImportUploadSerializer(ImportOptionsSerializer):
    file = serializers.FileField()


class ImportSerializer(serializers.ModelSerializer):
    class Meta:
        model = ImportRun
        exclude = ["stated", "added_taxa"]


class ImportDraftSerializer(serializers.ModelSerializer):
    job = JobSerializer(read_only=True)
    file_name = serializers.CharField(read_only=True)
    is_ready = serializers.BooleanField(read_only=True)

    class Meta:
        model = ImportDraft
        fields = ["id", "file_name", "created_at", "options", "job", "is_ready", "preview"]


def _upload(request: Any) -> dict[str, Any]:
    options = validated(ImportUploadSerializer, request.data)
    return {"upload": options.pop("file"), "options": options, "user": request.user}


class ImportViewSet(viewsets.ReadOnlyModelViewSet):
    """Imports of records, from files and from syncs."""

    queryset = ImportRun.objects.all()
    serializer_class = ImportSerializer

    @extend_schema(request=ImportUploadSerializer, responses=STARTS_A_JOB)
    def create(self, request: Any) -> Response:
        """Import a file without a preview."""
        return accepted(drafts.import_start(**_upload(request)))

    @starts_job
    @action(detail=True, methods=["post"])
    def undo(self, request: Any, pk: str) -> Response:
        """Remove what the import created, and restore what it updated."""
        return accepted(drafts.undo_start(run=self.get_object(), user=request.user))

    @gives_csv
    @action(detail=True)
    def skipped(self, request: Any, pk: str) -> StreamingHttpResponse:
        """The skipped rows, with their numbers and reasons."""
        return skipped.run_download(self.get_object())


class ImportDraftViewSet(mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet):
    """Uploaded files and their previews. Nothing of one is stored until it is imported."""

    queryset = ImportDraft.objects.select_related("job")
    serializer_class = ImportDraftSerializer

    @extend_schema(request=ImportUploadSerializer, responses={202: ImportDraftSerializer})
    def create(self, request: Any) -> Response:
        """Upload a file. Its `preview` is filled when its `job` is done."""
        draft = drafts.draft_create(**_upload(request))
        return Response(self.get_serializer(draft).data, status.HTTP_202_ACCEPTED)

    @extend_schema(request=ImportOptionsSerializer, responses={202: ImportDraftSerializer})
    def partial_update(self, request: Any, pk: str) -> Response:
        """Change how the file is read, and preview it again."""
        draft = self.get_object()
        options = validated(ImportOptionsSerializer, request.data, partial=True)
        drafts.draft_revise(draft=draft, options=options, user=request.user)
        return Response(self.get_serializer(draft).data, status.HTTP_202_ACCEPTED)

    def perform_destroy(self, draft: ImportDraft) -> None:
        drafts.draft_discard(draft)

    @starts_job
    @action(detail=True, methods=["post"], url_path="import", url_name="import")
    def store(self, request: Any, pk: str) -> Response:
        """Import the file as it was previewed."""
        return accepted(drafts.draft_import_start(draft=self.get_object(), user=request.user))

    @gives_csv
    @action(detail=True)
    def skipped(self, request: Any, pk: str) -> StreamingHttpResponse:
        """The rows that would be skipped, with their numbers and reasons."""
        return skipped.draft_download(self.get_object())
