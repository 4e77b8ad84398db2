"""How much is waiting for review, and for how long."""

from datetime import timedelta
from typing import Any

from django.db.models import Count, F, Min, Q, QuerySet
from django.utils import timezone

from accounts.models import Role, User
from occurrences.models import Observation, Status
from occurrences.scopes import taxa_within

WEEK, MONTH = timedelta(days=7), timedelta(days=30)


def active_experts() -> QuerySet[User]:
    experts = User.objects.filter(role=Role.EXPERT, is_active=True).order_by("name", "pk")
    return experts.select_related("scope").prefetch_related("scope__taxa", "scope__regions")


def review_backlog() -> list[dict[str, Any]]:
    """Return a row for each taxon, longest wait first. `experts` cover it in some region."""
    now = timezone.now()
    waiting = Observation.objects.filter(status=Status.UNVERIFIED)
    counts = waiting.values(
        "taxon", name=F("taxon__name"), common_name=F("taxon__common_name"), group=F("taxon__group")
    ).annotate(
        waiting=Count("*"),
        under_a_week=Count("pk", filter=Q(created_at__gt=now - WEEK)),
        under_a_month=Count("pk", filter=Q(created_at__lte=now - WEEK, created_at__gt=now - MONTH)),
        older=Count("pk", filter=Q(created_at__lte=now - MONTH)),
        oldest=Min("created_at"),
    )
    experts = active_experts()
    scopes = [e.scope for e in experts if hasattr(e, "scope") and not e.scope.any_taxon]
    limits = [set(taxa_within(scope).values_list("pk", flat=True)) for scope in scopes]

    def experts_for(row: Any) -> int:
        left_out = (row["taxon"] not in ids for ids in limits)
        return len(experts) - (sum(left_out) if row["taxon"] else 0)

    return [{**row, "experts": experts_for(row)} for row in counts.order_by("oldest", "name")]
