"""The audit trail, as a page and in the API."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from rest_framework import mixins, serializers, viewsets

from accounts.access import for_managers
from accounts.audit import Change, audit_trail
from accounts.models import AuditEntry

ENTRIES_PER_PAGE = 50


@for_managers
def trail(request: HttpRequest) -> HttpResponse:
    entries = audit_trail()
    if (kind := request.GET.get("kind")) in Change.values:
        entries = entries.filter(kind=kind)
    page = Paginator(entries, ENTRIES_PER_PAGE).get_page(request.GET.get("page"))
    context = {"page": page, "kind": kind, "kinds": Change.choices}
    return render(request, "accounts/audit.html", context)


class AuditEntrySerializer(serializers.ModelSerializer):
    subject = serializers.CharField(source="__str__")

    class Meta:
        model = AuditEntry
        fields = "__all__"


class AuditViewSet(mixins.ListModelMixin, viewsets.GenericViewSet):
    """Changes of roles, settings and the maps in use. `actor` and `person` are people's ids."""

    queryset = audit_trail()
    serializer_class = AuditEntrySerializer
    filterset_fields = ["kind", "via"]
