"""What managers set and watch about review."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import generics, serializers

from accounts.models import User
from occurrences.models.review import ReviewPolicy
from occurrences.models.scope import Scope
from occurrences.reviewing.backlog import review_backlog
from occurrences.scopes import scope_set


class ScopeSerializer(serializers.ModelSerializer):
    class Meta:
        model = Scope
        fields = ["taxa", "groups", "regions", "any_taxon", "anywhere"]
        read_only_fields = ["any_taxon", "anywhere"]
        # Leaving a list out must not widen a scope unawares.
        extra_kwargs = {name: {"required": True} for name in ("taxa", "groups", "regions")}

    def update(self, scope: Scope, fields: dict[str, Any]) -> Scope:
        return scope_set(expert=scope.expert, **fields)


class ScopeView(generics.RetrieveUpdateAPIView):
    """What an expert reviews. No taxa or groups means all taxa; no regions means everywhere."""

    serializer_class = ScopeSerializer
    http_method_names = ["get", "put", "head", "options"]

    def get_object(self) -> Scope:
        person = get_object_or_404(User, pk=self.kwargs["pk"])
        stored = Scope.objects.filter(expert=person).first()
        return stored or Scope(expert=person, any_taxon=True, anywhere=True)


class PolicySerializer(serializers.ModelSerializer):
    class Meta:
        model = ReviewPolicy
        fields = ["two_must_agree"]


class PolicyView(generics.RetrieveUpdateAPIView):
    """The site's rules for review."""

    serializer_class = PolicySerializer

    def get_object(self) -> ReviewPolicy:
        return ReviewPolicy.current()


class BacklogSerializer(serializers.Serializer):
    taxon = serializers.IntegerField(allow_null=True)
    name = serializers.CharField(allow_null=True)
    waiting = serializers.IntegerField()
    under_a_week = serializers.IntegerField()
    under_a_month = serializers.IntegerField(help_text="From 7 to 30 days.")
    older = serializers.IntegerField()
    oldest = serializers.DateTimeField()
    experts = serializers.IntegerField(help_text="How many cover the taxon in some region.")


class BacklogView(generics.ListAPIView):
    """The reports that wait for review, by taxon and age."""

    serializer_class = BacklogSerializer
    pagination_class = None
    filter_backends: list[type] = []

    def get_queryset(self) -> list[dict[str, Any]]:
        return review_backlog()
