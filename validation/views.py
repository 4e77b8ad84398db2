from django import forms
from django.core.exceptions import BadRequest
from django.db.models import F
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts.access import SignedInRequest, for_managers
from fieldfare.field_test.criteria import COUNTED, Verdict
from models_app.layers.services import layers_in_use
from models_app.models import Kind, ModelVersion, State
from models_app.versions import withdrawn_training_reports
from occurrences.clusters import Viewport, clusters
from occurrences.frames import observations_in
from occurrences.models import StudyArea, Taxon
from occurrences.visibility import observations_for
from validation.accuracy import accuracy_reports, area_reports, most_urgent_first
from validation.frozen.files import FORMATS
from validation.jobs import retraining_start
from validation.plots import curve_picture, misses_picture, verdict_plot


class RetrainingForm(forms.Form):
    taxon = forms.ModelChoiceField(Taxon.objects.all(), required=False)
    until = forms.DateField(required=False)
    kind = forms.ChoiceField(choices=Kind.choices, required=False)


@for_managers
def dashboard(request: HttpRequest) -> HttpResponse:
    if area := StudyArea.objects.only("pk").first():
        return redirect("accuracy", area.pk)
    return redirect("first_run")


@for_managers
def area_accuracy(request: HttpRequest, pk: int) -> HttpResponse:
    area = get_object_or_404(StudyArea, pk=pk)
    reports = most_urgent_first(area_reports(area))
    candidates = ModelVersion.objects.filter(area=area, state=State.CANDIDATE).order_by("number")
    newest = {
        (taxon, kind): key for taxon, kind, key in candidates.values_list("taxon", "kind", "pk")
    }
    context = {
        "area": area,
        "areas": StudyArea.objects.only("name"),
        "rows": [(r, newest.get((r.version.taxon.pk, r.version.kind))) for r in reports],
        "formats": FORMATS,
        "supported": sum(report.figures["verdict"] == Verdict.SUPPORTED for report in reports),
        "tested": sum(report.figures["p_value"] is not None for report in reports),
        "above": sum(bool(report.figures["above_target"]) for report in reports),
        "short": sum(report.falls_short for report in reports),
        "has_layers": layers_in_use(area).exists,
        "has_reports": observations_in(area).exists,
    }
    return render(request, "validation/accuracy.html", context)


@for_managers
def area_plot(request: HttpRequest, pk: int) -> HttpResponse:
    reports = most_urgent_first(area_reports(get_object_or_404(StudyArea, pk=pk)))
    plot = verdict_plot([report.as_json() for report in reports], narrow="narrow" in request.GET)
    return HttpResponse(plot, content_type="image/svg+xml")


@for_managers
def version_detail(request: HttpRequest, pk: int) -> HttpResponse:
    version = get_object_or_404(ModelVersion.objects.select_related("area", "taxon"), pk=pk)
    lineage = area_reports(version.area, version.lineage().order_by("-number"))
    raster = request.GET.get("raster")
    context = {
        "version": version,
        "area": version.area,
        "report": next(report for report in lineage if report.version == version),
        "current": next(r.version for r in lineage if r.version.state == State.CURRENT),
        "lineage": lineage,
        "raster": raster if raster in version.rasters else "suitable",
        "withdrawn": withdrawn_training_reports(version),
    }
    return render(request, "validation/version.html", context)


@for_managers
def field_details(request: HttpRequest, pk: int) -> HttpResponse:
    from validation.details import version_details

    version = get_object_or_404(ModelVersion.objects.select_related("area", "taxon"), pk=pk)
    (report,), details = accuracy_reports([version]), version_details(version)
    points, sites = details["curve"], details["miss_sites"]
    context = {
        **details,
        "version": version,
        "figures": report.figures,
        "rules": sorted(points, key=lambda point: point["suitable_share"]),
        "curve_picture": points and curve_picture(points, report.figures),
        "misses_picture": sites and misses_picture(sites, version.area),
    }
    return render(request, "validation/details.html", context)


@for_managers
def version_points(request: SignedInRequest, pk: int) -> JsonResponse:
    viewport = Viewport(request.GET)
    if not viewport.is_valid():
        return JsonResponse(viewport.errors, status=400)
    counted = observations_for(request.user).filter(scores__version=pk, scores__outcome__in=COUNTED)
    return JsonResponse(clusters(counted, viewport.cleaned_data, kind=F("scores__outcome")))


@for_managers
@require_POST
def retrain(request: SignedInRequest, pk: int) -> HttpResponse:
    area = get_object_or_404(StudyArea, pk=pk)
    form = RetrainingForm(request.POST)
    if not form.is_valid():
        raise BadRequest(form.errors.as_text())
    return redirect(retraining_start(area=area, user=request.user, **form.cleaned_data))
