"""Which range of each taxon a viewer gets."""

import django_filters
from django.db.models import Case, Q, QuerySet, When
from django.utils.translation import gettext_lazy as _

from accounts.access import Viewer, has_role
from accounts.models import Role
from occurrences.models import DueRange, Scope, Taxon, TaxonRange
from occurrences.models.range import Category
from occurrences.scopes import EVERYTHING, NOTHING, taxa_within

MOST_THREATENED_FIRST = (
    Case(*(When(category=code, then=rank) for rank, code in enumerate(Category.values))),
    "eoo_km2",
    "taxon__name",
)


def ranges_for(viewer: Viewer) -> QuerySet[TaxonRange]:
    """Give the full range to those who may see all of its reports, and others the public one."""
    in_full = _seen_in_full(viewer)
    public = Q(public=True, taxon__sensitive=False)
    if in_full == EVERYTHING:
        ranges = TaxonRange.objects.all()
    else:
        ranges = TaxonRange.with_public.filter(Q(public=False) & in_full | public & ~in_full)
    return ranges.select_related("taxon").defer("drawing", "squares")


def is_due(taxon: Taxon) -> bool:
    return DueRange.objects.filter(taxon_id__in=taxon.covered_ids()).exists()


def _seen_in_full(viewer: Viewer) -> Q:
    if not has_role(viewer, Role.EXPERT):
        return NOTHING
    scope = None if has_role(viewer, Role.MANAGER) else Scope.objects.filter(pk=viewer.pk).first()
    if not scope:
        return EVERYTHING
    if not scope.anywhere:
        return NOTHING
    if scope.any_taxon:
        return EVERYTHING
    # A scope by group can hold a species without each of its subspecies.
    within = taxa_within(scope).values("pk")
    partly = Taxon.objects.exclude(pk__in=within).values("species_key")
    return Q(taxon__in=within) & ~Q(taxon__key__in=partly)


class RangeFilter(django_filters.FilterSet):
    search = django_filters.CharFilter(label=_("Name"), method="matching", max_length=100)
    category = django_filters.ChoiceFilter(
        label=_("Category"), choices=Category.choices, empty_label=_("Any")
    )
    taxon = django_filters.NumberFilter(field_name="taxon_id", min_value=0, max_value=2**62)

    def matching(self, found: QuerySet[TaxonRange], field: str, text: str) -> QuerySet[TaxonRange]:
        return found.filter(Q(taxon__name__icontains=text) | Q(taxon__common_name__icontains=text))
