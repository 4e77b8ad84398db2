"""The species list, each species' page, and its public map."""

from django.core.paginator import Paginator
from django.db.models import TextField, Value, prefetch_related_objects
from django.db.models.functions import Coalesce, Lower, NullIf
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import cache_control

from accounts.access import for_anyone
from fieldfare.rasters.tiles import render_tile
from models_app.kinds import Kind, style_of
from occurrences.models import Status, Taxon
from occurrences.taxa import taxa_matching
from occurrences.visibility import observations_for
from portal.public.forms import SearchForm
from portal.public.habitat import public_raster, public_versions
from portal.public.reports import latest_reports
from portal.public.season import season_of

PAGE_SIZE = 48
LATEST_SHOWN = 6
SHOWN_NAME = Lower(Coalesce(NullIf("common_name", Value(""), output_field=TextField()), "name"))


@for_anyone
def species_list(request: HttpRequest) -> HttpResponse:
    form = SearchForm(request.GET)
    name = form.cleaned_data["species"] if form.is_valid() else ""
    taxa = taxa_matching(name) if name else Taxon.objects.order_by(SHOWN_NAME, "pk")
    page = Paginator(taxa, PAGE_SIZE).get_page(request.GET.get("page"))
    prefetch_related_objects(list(page), "photos")
    return render(request, "portal/public/species_list.html", {"form": form, "page": page})


@for_anyone
def species(request: HttpRequest, pk: int) -> HttpResponse:
    taxon = get_object_or_404(Taxon.with_merged, pk=pk)
    if taxon.merged_into_id:
        return redirect("species", taxon.merged_into_id)
    maps = public_versions(Kind.values).filter(taxon=taxon).select_related("area")
    versions = list(maps.order_by("area", "-kind"))
    wanted = request.GET.get("area"), request.GET.get("kind", Kind.SUITABILITY)
    asked = [version for version in versions if (str(version.area_id), version.kind) == wanted]
    reports = observations_for(request.user).filter(taxon__in=taxon.covered_ids())
    context = {
        "taxon": taxon,
        "season": season_of(taxon),
        "versions": versions,
        "version": next(iter(asked or versions), None),
        "points": f"{reverse('report_points')}?taxon={pk}&status={Status.VERIFIED.value}",
        "reports": latest_reports(request.user, reports, LATEST_SHOWN),
    }
    return render(request, "portal/public/species.html", context)


@for_anyone
@cache_control(private=True, max_age=3600)
def habitat_tile(request: HttpRequest, pk: int, z: int, x: int, y: int) -> HttpResponse:
    version = get_object_or_404(public_versions(Kind.values), pk=pk)
    png = render_tile(public_raster(version), z, x, y, style=style_of(version.kind, "suitable"))
    return HttpResponse(png, content_type="image/png")
