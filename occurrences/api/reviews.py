"""Decisions and comments."""

from typing import Any

from django.db.models import QuerySet
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, status, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.payloads import validated
from accounts.permissions import IsExpert, IsVolunteer
from occurrences.models import Review, Taxon
from occurrences.models.review import Comment
from occurrences.reviewing.decisions import (
    DECISIONS,
    LONGEST_COMMENT,
    MOST_AT_ONCE,
    Seen,
    observation_review,
    observations_review,
)
from occurrences.reviewing.thread import comment_add, discussed_by
from occurrences.reviewing.undoing import reviews_undo


class ReviewSerializer(serializers.ModelSerializer):
    report = serializers.IntegerField(source="observation_id")
    reviewer = serializers.StringRelatedField()

    class Meta:
        model = Review
        fields = [
            *("id", "report", "revision", "decision", "taxon_name", "comment", "verdict"),
            *("reviewer", "batch", "undoes", "created_at"),
        ]


class SeenSerializer(serializers.Serializer):
    report = serializers.IntegerField()
    revision = serializers.IntegerField(help_text="The one that you looked at.")
    replaces = serializers.IntegerField(
        required=False, allow_null=True, help_text="To overturn a verdict: the latest review."
    )


class DecisionSerializer(serializers.Serializer):
    decision = serializers.ChoiceField(DECISIONS)
    comment = serializers.CharField(required=False, allow_blank=True, max_length=LONGEST_COMMENT)
    taxon = serializers.PrimaryKeyRelatedField(
        queryset=Taxon.objects.all(), required=False, help_text="For a re-identification."
    )


class NewReviewSerializer(SeenSerializer, DecisionSerializer):
    pass


class BulkReviewSerializer(DecisionSerializer):
    reports = serializers.ListField(child=SeenSerializer(), max_length=MOST_AT_ONCE)


class UndoSerializer(serializers.Serializer):
    batch = serializers.UUIDField(required=False, help_text="By default, your last decision.")


class ByReport(filters.FilterSet):
    report = filters.NumberFilter("observation")


class ReviewViewSet(viewsets.ReadOnlyModelViewSet):
    """Experts' decisions on your reports and on those in your scope. None is ever changed."""

    queryset = Review.objects.select_related("reviewer")
    serializer_class = ReviewSerializer
    filterset_class = ByReport

    def get_permissions(self) -> list[IsVolunteer]:
        return [IsVolunteer() if self.action in ("list", "retrieve") else IsExpert()]

    def get_queryset(self) -> QuerySet[Review]:
        return super().get_queryset().filter(observation__in=discussed_by(self.request.user))

    @extend_schema(request=NewReviewSerializer, responses={201: ReviewSerializer})
    def create(self, request: Request) -> Response:
        """Verify, reject or re-identify one report, or ask its observer a question."""
        fields = validated(NewReviewSerializer, request.data)
        report = fields.pop("report")
        review = observation_review(observation_id=report, reviewer=request.user, **fields)
        return Response(ReviewSerializer(review).data, status.HTTP_201_CREATED)

    @extend_schema(request=BulkReviewSerializer, responses={201: ReviewSerializer(many=True)})
    @action(["POST"], detail=False, pagination_class=None, filterset_class=None)
    def bulk(self, request: Request) -> Response:
        """Make one decision on all of the reports, or on none."""
        fields = validated(BulkReviewSerializer, request.data)
        seen = [Seen(**view) for view in fields.pop("reports")]
        reviews = observations_review(seen=seen, reviewer=request.user, **fields)
        return Response(ReviewSerializer(reviews, many=True).data, status.HTTP_201_CREATED)

    @extend_schema(request=UndoSerializer, responses={201: ReviewSerializer(many=True)})
    @action(["POST"], detail=False, pagination_class=None, filterset_class=None)
    def undo(self, request: Request) -> Response:
        """Take back a decision that you made in the last hour."""
        reviews = reviews_undo(reviewer=request.user, **validated(UndoSerializer, request.data))
        return Response(ReviewSerializer(reviews, many=True).data, status.HTTP_201_CREATED)


class CommentSerializer(serializers.ModelSerializer):
    report = serializers.IntegerField(source="observation_id")
    author = serializers.StringRelatedField()
    text = serializers.CharField(max_length=LONGEST_COMMENT)

    class Meta:
        model = Comment
        fields = ["id", "report", "author", "text", "created_at"]

    def create(self, fields: dict[str, Any]) -> Comment:
        return comment_add(author=self.context["request"].user, **fields)


class CommentViewSet(mixins.CreateModelMixin, mixins.ListModelMixin, viewsets.GenericViewSet):
    """Threads on your reports and on those in your scope. An observer answers questions here."""

    permission_classes = [IsVolunteer]
    queryset = Comment.objects.select_related("author")
    serializer_class = CommentSerializer
    filterset_class = ByReport

    def get_queryset(self) -> QuerySet[Comment]:
        return super().get_queryset().filter(observation__in=discussed_by(self.request.user))
