"""The predictions, for anyone."""

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from accounts.access import for_anyone
from fieldfare.plots.base import CONTENT_TYPES
from fieldfare.rasters.legends import LEGENDS
from fieldfare.threat.categories import NAMES
from occurrences.models import Taxon
from threats.explaining import explanation_for, explanation_picture, is_waiting, reasons
from threats.forms import RichnessForm
from threats.models import PredictionChange
from threats.richness import SIZES
from threats.selectors import current_version, was_trained_on
from threats.table import ThreatFilter, call_counts, priorities, threat_table

PAGE_SIZE = 50
CHANGES_SHOWN = 5


@for_anyone
def table(request: HttpRequest) -> HttpResponse:
    version = current_version()
    chosen = ThreatFilter(request.GET, threat_table(version))
    context = {
        "version": version,
        "form": chosen.form,
        "counts": version and call_counts(version),
        "page": Paginator(chosen.qs, PAGE_SIZE).get_page(request.GET.get("page")),
    }
    return render(request, "threats/table.html", context)


@for_anyone
def ranked(request: HttpRequest) -> HttpResponse:
    version = current_version()
    page = Paginator(priorities(version), PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "threats/priorities.html", {"version": version, "page": page})


@for_anyone
def richness(request: HttpRequest) -> HttpResponse:
    form = RichnessForm(request.GET)
    context = {
        "version": current_version(),
        "sizes": [f"{size:g}" for size in SIZES],
        "size": form.data["size"] if form.is_valid() and form.cleaned_data["size"] else "",
        "colours": LEGENDS["risk"].colours[1:],
    }
    return render(request, "threats/richness.html", context)


@for_anyone
def taxon_page(request: HttpRequest, pk: int) -> HttpResponse:
    taxon, version = get_object_or_404(Taxon.with_merged, pk=pk), current_version()
    if taxon.merged_into_id:
        return redirect("threat", taxon.merged_into_id)
    explanation = explanation_for(request.user, version, taxon)
    changes = PredictionChange.objects.filter(taxon=taxon).select_related("taxon")
    context = {
        "version": version,
        "taxon": taxon,
        "row": (row := threat_table(version).filter(pk=pk).first()),
        "category": row and NAMES.get(row.category),
        "waiting": is_waiting(taxon),
        "trained": version and was_trained_on(version, taxon),
        "explanation": explanation,
        "reasons": explanation and reasons(explanation),
        "changes": changes.order_by("-pk")[:CHANGES_SHOWN],
    }
    return render(request, "threats/taxon.html", context)


@for_anyone
@never_cache
def taxon_picture(request: HttpRequest, pk: int) -> HttpResponse:
    taxon = get_object_or_404(Taxon, pk=pk)
    if not (explanation := explanation_for(request.user, current_version(), taxon)):
        raise Http404
    return HttpResponse(explanation_picture(explanation), content_type=CONTENT_TYPES["svg"])
