"""Which reports each expert covers."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet, Value
from django.utils.translation import gettext as _

from accounts.access import Viewer, has_role
from accounts.audit import Change, audit
from accounts.models import Role, User
from fieldfare.errors import InputError
from occurrences.models import Region, Taxon
from occurrences.models.scope import Scope

# Conditions, unlike an empty Q, keep their meaning when joined with another by "or".
EVERYTHING = Q(Value(True))
NOTHING = Q(pk__in=[])


def covered_by(viewer: Viewer) -> Q:
    """Return the condition on reports that the viewer may review. Managers cover everything."""
    if not has_role(viewer, Role.EXPERT):
        return NOTHING
    if has_role(viewer, Role.MANAGER):
        return EVERYTHING
    scope = Scope.objects.filter(pk=viewer.pk).first()
    return _within(scope) if scope else EVERYTHING


def own_or_covered_by(viewer: Viewer) -> Q:
    """Return the condition on reports that the viewer gets in full."""
    covered = covered_by(viewer)
    if covered == EVERYTHING or not viewer.is_authenticated:
        return covered
    return Q(observer=viewer.pk, observer__isnull=False) | covered


def taxa_within(scope: Scope) -> QuerySet[Taxon]:
    """Return the named taxa and groups, with modelling groups' members and all subspecies."""
    chosen = scope.taxa.values("pk")
    members = Taxon.members.through.objects.filter(from_taxon__in=chosen).values("to_taxon")
    named = Q(pk__in=chosen) | Q(pk__in=members) | Q(group__in=scope.groups)
    below = Q(species_key__in=Taxon.objects.filter(named).values("key"))
    return Taxon.objects.filter(named | below)


def _within(scope: Scope) -> Q:
    condition = EVERYTHING
    if not scope.any_taxon:
        # Nobody can say whose an unidentified report is, so it goes to every expert of its place.
        condition &= Q(taxon__in=taxa_within(scope).values("pk")) | Q(taxon__isnull=True)
    if not scope.anywhere:
        regions = Region.objects.filter(pk__in=list(scope.regions.values_list("pk", flat=True)))
        condition &= Q(Exists(regions.filter(boundary__intersects=OuterRef("point"))))
    return condition


@transaction.atomic
def scope_set(
    *,
    expert: User,
    taxa: Iterable[Taxon] = (),
    groups: Iterable[str] = (),
    regions: Iterable[Region] = (),
) -> Scope:
    """Replace an expert's scope. No taxa or groups means all taxa; no regions means everywhere."""
    taxa, groups, regions = list(taxa), sorted(set(groups)), list(regions)
    known = Taxon.objects.exclude(group="").filter(group__in=groups).values_list("group", flat=True)
    if unknown := set(groups) - set(known):
        raise InputError(_("No taxon is in the group %(group)s.") % {"group": min(unknown)})
    limits = {"groups": groups, "any_taxon": not (taxa or groups), "anywhere": not regions}
    before = _in_words(expert)
    scope, _is_new = Scope.objects.update_or_create(expert=expert, defaults=limits)
    scope.taxa.set(taxa)
    scope.regions.set(regions)
    audit(Change.ROLE, expert, before, _in_words(expert))
    return scope


def _in_words(expert: User) -> dict[str, str]:
    scope = Scope.objects.filter(expert=expert).first()
    taxa = [*scope.groups, *scope.taxa.values_list("name", flat=True)] if scope else []
    regions = scope.regions.values_list("name", flat=True) if scope else []
    return {
        "reviews species": ", ".join(sorted(taxa)) or "all",
        "reviews regions": ", ".join(sorted(regions)) or "all",
    }
