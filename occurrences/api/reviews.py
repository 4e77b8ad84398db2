from typing import Any

from django.db.models import QuerySet
from django_filters import rest_framework as filters
from rest_framework import mixins, serializers, viewsets

from accounts.permissions import IsExpert
from occurrences.models import Observation, Review
from occurrences.reviewing import LONGEST_COMMENT, observation_review
from occurrences.visibility import observations_for


class ReviewSerializer(serializers.ModelSerializer):
    report = serializers.PrimaryKeyRelatedField(
        source="observation", queryset=Observation.objects.all()
    )
    revision = serializers.IntegerField(required=False, help_text="The one that you looked at.")
    replaces = serializers.IntegerField(
        required=False, write_only=True, help_text="The review that this one overturns."
    )
    comment = serializers.CharField(required=False, allow_blank=True, max_length=LONGEST_COMMENT)
    reviewer = serializers.StringRelatedField()

    class Meta:
        model = Review
        fields = [
            *("id", "report", "revision", "decision", "comment", "replaces", "reviewer"),
            "created_at",
        ]

    def create(self, fields: dict[str, Any]) -> Review:
        report = fields.pop("observation")
        reviewer = self.context["request"].user
        return observation_review(observation_id=report.pk, reviewer=reviewer, **fields)


class ReviewFilter(filters.FilterSet):
    report = filters.ModelChoiceFilter("observation", queryset=Observation.objects.all())


class ReviewViewSet(mixins.CreateModelMixin, viewsets.ReadOnlyModelViewSet):
    """Experts' decisions. One can be overturned by another, but never changed."""

    permission_classes = [IsExpert]
    serializer_class = ReviewSerializer
    filterset_class = ReviewFilter

    def get_queryset(self) -> QuerySet[Review]:
        visible = observations_for(self.request.user).values("pk")
        return Review.objects.filter(observation__in=visible).select_related("reviewer")
