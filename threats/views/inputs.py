"""A manager's assessments and layers."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.access import SignedInRequest, for_managers
from fieldfare.errors import InputError
from occurrences.taxa import taxon_named
from threats.forms import AssessmentSearch, AssignForm, ImportForm, WorldLayersForm
from threats.jobs import adding_start, importing_start
from threats.models import Assessment, AssessmentImport, WorldLayer
from threats.selectors import area_layers_offered, assessments_found, match_counts
from threats.views.public import PAGE_SIZE


@for_managers
def assessments(request: SignedInRequest) -> HttpResponse:
    form = ImportForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        return redirect(importing_start(user=request.user, **form.cleaned_data))
    search = AssessmentSearch(request.GET)
    found = assessments_found(**search.cleaned_data if search.is_valid() else {})
    context = {
        "form": form,
        "search": search,
        "counts": match_counts(),
        "imports": AssessmentImport.objects.order_by("-pk"),
        "page": Paginator(found, PAGE_SIZE).get_page(request.GET.get("page")),
    }
    return render(request, "threats/assessments.html", context)


@for_managers
def assessment(request: HttpRequest, pk: int) -> HttpResponse:
    from threats.assessments import assessment_assign

    stored = get_object_or_404(Assessment, pk=pk)
    form = AssignForm(request.POST or None, initial={"taxon": stored.chosen})
    if form.is_valid():
        try:
            name = form.cleaned_data["taxon"]
            assessment_assign(assessment=stored, taxon=taxon_named(name) if name else None)
            return redirect("assessment", pk)
        except InputError as error:
            form.add_error("taxon", str(error))
    return render(request, "threats/assessment.html", {"assessment": stored, "form": form})


@for_managers
@require_POST
def remove_import(request: HttpRequest, pk: int) -> HttpResponse:
    from threats.assessments import import_remove

    import_remove(source := get_object_or_404(AssessmentImport, pk=pk))
    messages.success(request, _("The assessments that %s added are removed.") % source)
    return redirect("assessments")


@for_managers
def layers(request: SignedInRequest) -> HttpResponse:
    form = WorldLayersForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        return redirect(adding_start(user=request.user, **form.cleaned_data))
    context = {
        "form": form,
        "layers": WorldLayer.objects.filter(in_use=True),
        "of_areas": sorted({layer.name for layer in area_layers_offered()}),
    }
    return render(request, "threats/layers.html", context)


@for_managers
@require_POST
def withdraw_layer(request: HttpRequest, pk: int) -> HttpResponse:
    get_object_or_404(WorldLayer, pk=pk).withdraw()
    return redirect("threat_layers")
