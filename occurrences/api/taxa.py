from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins, permissions, serializers, status, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.payloads import validated
from accounts.permissions import IsManager
from fieldfare.names import LONGEST_NAME
from occurrences.endpoints import STARTS_A_JOB, accepted, job_started
from occurrences.models.taxon import Checklist, Taxon, TaxonPhoto
from occurrences.taxa import taxon_named
from occurrences.taxa.editing import LONGEST_NOTES, taxon_save
from occurrences.taxa.grouping import group_dissolve, taxa_group
from occurrences.taxa.jobs import checklist_removal_start, list_load_start
from occurrences.taxa.merging import taxa_merge
from occurrences.taxa.photos import taxon_photo_add, taxon_photo_remove
from occurrences.taxa.suggestions import names_suggested


class TaxonNames(serializers.ListField):
    child = serializers.CharField(max_length=LONGEST_NAME)

    def to_representation(self, related: Any) -> list[str]:
        return [each.name for each in related.all()]


class TaxonPhotoSerializer(serializers.ModelSerializer):
    file = serializers.FileField(write_only=True)

    class Meta:
        model = TaxonPhoto
        fields = ["id", "url", "thumbnail_url", "credit", "file"]
        extra_kwargs = {"credit": {"max_length": LONGEST_NAME}}

    url = serializers.CharField(read_only=True)
    thumbnail_url = serializers.CharField(read_only=True)


class TaxonSerializer(serializers.ModelSerializer):
    synonyms = TaxonNames(required=False)
    members = TaxonNames(read_only=True)
    photos = TaxonPhotoSerializer(many=True, read_only=True)

    class Meta:
        model = Taxon
        fields = [
            *("id", "name", "common_name", "synonyms", "group", "notes", "sensitive", "invasive"),
            *("provisional", "keep_name", "members", "photos"),
        ]
        read_only_fields = ["provisional"]
        extra_kwargs = {
            "common_name": {"max_length": LONGEST_NAME},
            "group": {"max_length": LONGEST_NAME},
            "notes": {"max_length": LONGEST_NOTES},
        }

    def create(self, given: dict[str, Any]) -> Taxon:
        return taxon_save(None, **given)

    def update(self, taxon: Taxon, given: dict[str, Any]) -> Taxon:
        return taxon_save(taxon, **given)


class TaxonMergeSerializer(serializers.Serializer):
    into = serializers.CharField(max_length=LONGEST_NAME)


class TaxonGroupSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=LONGEST_NAME)
    members = TaxonNames(default=list, help_text="Default: the whole genus.")


class NameListSerializer(serializers.Serializer):
    kind = serializers.ChoiceField(["checklist", "sensitive"])
    file = serializers.FileField()
    keep_subspecies = serializers.BooleanField(default=False)


class NameSuggestionsSerializer(serializers.Serializer):
    suggestions = TaxonNames()


class TaxonViewSet(mixins.CreateModelMixin, mixins.UpdateModelMixin, viewsets.ReadOnlyModelViewSet):
    """The taxa that can be reported. Managers change them."""

    queryset = Taxon.objects.prefetch_related("synonyms", "members", "photos")
    serializer_class = TaxonSerializer
    filterset_fields = ["group", "sensitive", "invasive", "provisional"]
    http_method_names = ["get", "head", "options", "post", "patch", "delete"]

    def get_permissions(self) -> list[permissions.BasePermission]:
        return [permissions.AllowAny() if self.action in ("list", "retrieve") else IsManager()]

    @extend_schema(responses=NameSuggestionsSerializer)
    @action(detail=True)
    def suggestions(self, request: Request, pk: str) -> Response:
        """What a provisional name may mean."""
        name = self.get_object().name
        return Response({"suggestions": names_suggested([name])[name]})

    @extend_schema(request=TaxonMergeSerializer)
    @action(["post"], detail=True)
    def merge(self, request: Request, pk: str) -> Response:
        """Merge this taxon into another, and return that."""
        taxon = taxa_merge(
            sources=[self.get_object()], **validated(TaxonMergeSerializer, request.data)
        )
        return Response(TaxonSerializer(taxon).data)

    @extend_schema(request=TaxonGroupSerializer)
    @action(["post"], detail=False)
    def groups(self, request: Request) -> Response:
        """Make a modelling group, or replace its members."""
        given = validated(TaxonGroupSerializer, request.data)
        group = taxa_group(name=given["name"], members=list(map(taxon_named, given["members"])))
        return Response(TaxonSerializer(group).data)

    @action(["delete"], detail=True)
    def members(self, request: Request, pk: str) -> Response:
        """Dissolve a modelling group."""
        group_dissolve(self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(request=NameListSerializer, responses=STARTS_A_JOB)
    @action(["post"], detail=False)
    def lists(self, request: Request) -> Response:
        """Start a job that loads a checklist or a list of sensitive taxa."""
        return job_started(list_load_start, NameListSerializer, request)

    @extend_schema(request=TaxonPhotoSerializer, responses={201: TaxonPhotoSerializer})
    @action(["post"], detail=True)
    def photos(self, request: Request, pk: str) -> Response:
        """Add a public photo."""
        photo = taxon_photo_add(
            taxon=self.get_object(), **validated(TaxonPhotoSerializer, request.data)
        )
        return Response(TaxonPhotoSerializer(photo).data, status.HTTP_201_CREATED)

    @extend_schema(parameters=[OpenApiParameter("photo", int, "path")])
    @action(["delete"], detail=True, url_path=r"photos/(?P<photo>\d+)")
    def photo(self, request: Request, pk: str, photo: str) -> Response:
        """Remove a photo."""
        taxon_photo_remove(get_object_or_404(self.get_object().photos, pk=photo))
        return Response(status=status.HTTP_204_NO_CONTENT)


class ChecklistSerializer(serializers.ModelSerializer):
    class Meta:
        model = Checklist
        fields = ["id", "file_name", "size", "rolls_up", "loaded_at"]


class ChecklistViewSet(viewsets.ReadOnlyModelViewSet):
    """The checklists that are loaded."""

    permission_classes = [IsManager]
    queryset = Checklist.objects.all()
    serializer_class = ChecklistSerializer

    @extend_schema(responses=STARTS_A_JOB)
    def destroy(self, request: Request, pk: str) -> Response:
        """Start a job that removes one. The renames and merges that it made stay."""
        return accepted(checklist_removal_start(checklist=self.get_object(), user=request.user))
