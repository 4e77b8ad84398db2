"""Survey plans: who sees which sites, how far the search has come, and its end."""

from datetime import date, timedelta
from typing import Any

from django.contrib.gis.db.models.functions import Distance
from django.contrib.gis.geos import Point
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.access import Viewer, has_role
from accounts.models import Role
from fieldfare.errors import InputError
from fieldfare.surveys.waypoints import WRITERS, Waypoint
from occurrences.models import Finding, StudyArea, Taxon
from occurrences.scopes import covered_by
from occurrences.visibility import observations_for
from validation.models.surveys import Plan, Site, Visit

NEAREST_SITES = 20
DEGREES_IN_AN_HOUR = 15


def today_in(area: StudyArea) -> date:
    """Go by the sun, since an observer dates a report by the day where they stand."""
    ahead = timedelta(hours=area.boundary.point_on_surface.x / DEGREES_IN_AN_HOUR)
    return (timezone.now() + ahead).date()


def secret_taxa() -> set[int]:
    sensitive = Taxon.with_merged.filter(sensitive=True)
    return Taxon.objects.covering(sensitive.values_list("pk", flat=True))


def sites_for(viewer: Viewer) -> QuerySet[Site]:
    """Return the sites that a signed-in viewer may know of."""
    if has_role(viewer, Role.MANAGER):
        return Site.objects.all()
    is_secret = Q(plan__secret=True) | Q(taxon__in=secret_taxa())
    # To cover a modelling group is not to cover its members.
    groups = Taxon.members.through.objects.values("from_taxon")
    in_scope = covered_by(viewer) & ~Q(taxon__in=groups)
    sites = Site.objects.annotate(taxon=F("plan__version__taxon"))
    return sites.filter(~is_secret | in_scope, plan__closed_on=None)


def open_sites(viewer: Viewer) -> QuerySet[Site]:
    """A report closes a site only for those who may see its point."""
    seen = observations_for(viewer).filter(Q(exact=True), pk=OuterRef("observation"))
    visits = Visit.objects.filter(Exists(seen), site=OuterRef("pk"))
    return sites_for(viewer).filter(~Exists(visits), plan__closed_on=None)


def open_sites_near(viewer: Viewer, place: Point) -> QuerySet[Site]:
    sites = open_sites(viewer).select_related("plan__version__taxon")
    sites = sites.defer("plan__version__summary").annotate(distance=Distance("point", place))
    return sites.order_by("distance", "pk")[:NEAREST_SITES]


def plans() -> QuerySet[Plan]:
    found = Plan.objects.select_related("version__taxon").defer("version__summary")
    return found.order_by("-pk")


def plans_for(viewer: Viewer) -> QuerySet[Plan]:
    return plans().filter(pk__in=sites_for(viewer).values("plan"))


def plans_with_progress() -> QuerySet[Plan]:
    """For managers: it counts hidden reports, and tells the kinds of site apart."""

    def sites(**condition: Any) -> Count:
        return Count("sites", filter=Q(**condition), distinct=True)

    finds = [finding for finding in Finding if finding != Finding.NOT_FOUND]
    return plans().annotate(
        total=sites(),
        at_random=sites(sites__random=True),
        searched=sites(sites__visits__observation__isnull=False),
        found=sites(sites__visits__observation__finding__in=finds),
    )


def sites_with_progress(plan: Plan) -> QuerySet[Site]:
    visits = Visit.objects.filter(site=OuterRef("pk"))
    finds = visits.exclude(observation__finding=Finding.NOT_FOUND)
    return plan.sites.annotate(searched=Exists(visits), found=Exists(finds))


def plan_numbered(number: int) -> Plan:
    if plan := plans_with_progress().filter(pk=number).first():
        return plan
    raise InputError(f"There is no plan {number}. The command `plans` lists them.")


def plan_close(plan: Plan) -> None:
    """Reports that are dated up to today still belong to it, whenever they arrive."""
    if not plan.closed_on:
        plan.closed_on = today_in(plan.version.area)
        plan.save(update_fields=["closed_on"])


def plan_file(plan: Plan, sites: QuerySet[Site], ending: str) -> bytes:
    """A file gets passed on, so it never says of what kind a site is, or whether it is done."""
    task = _("Search within %(radius)s m for %(taxon)s. Report it even if you find none.")
    task %= {"radius": plan.radius_m, "taxon": plan.version.taxon.label}
    return WRITERS[ending](
        [Waypoint(str(s), task, *s.point.coords) for s in sites.filter(plan=plan)]
    )
