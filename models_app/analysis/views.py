from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import slugify
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST

from accounts.access import SignedInRequest, for_managers
from fieldfare.rasters.tiles import render_tile
from models_app.analysis.forms import AREA_FORMS, TransferForm
from models_app.analysis.jobs import analysis_start, scenario_start
from models_app.analysis.pictures import performance_chart, pictures
from models_app.analysis.scenarios import scenario_delete
from models_app.analysis.storing import analysis_delete
from models_app.analysis.wording import findings
from models_app.layers.views import SECONDS_IN_A_DAY
from models_app.models import Analysis, AnalysisKind, ModelVersion, Scenario
from occurrences.models import StudyArea

PAGE_SIZE = 30


@for_managers
def analyses(request: HttpRequest, pk: int) -> HttpResponse:
    area = get_object_or_404(StudyArea, pk=pk)
    context = {
        "area": area,
        "tasks": [(kind, form.title, form.meaning) for kind, form in AREA_FORMS.items()],
        "scenarios": area.scenarios.all(),
        "page": _page(request, area.analyses.all()),
    }
    return render(request, "analysis/list.html", context)


@for_managers
def new(request: SignedInRequest, pk: int, kind: str) -> HttpResponse:
    area = get_object_or_404(StudyArea, pk=pk)
    if kind not in AREA_FORMS:
        raise Http404
    form = AREA_FORMS[kind](request.POST or None, request.FILES or None, area=area)
    if not form.is_valid():
        return render(request, "analysis/new.html", {"area": area, "form": form})
    if kind in AnalysisKind.values:
        return redirect(
            analysis_start(kind=kind, area=area, user=request.user, **form.cleaned_data)
        )
    return redirect(scenario_start(area=area, user=request.user, **form.cleaned_data))


@for_managers
def version_maps(request: SignedInRequest, pk: int) -> HttpResponse:
    version = get_object_or_404(ModelVersion.objects.select_related("area", "taxon"), pk=pk)
    kind = request.POST.get("kind")
    if kind in (AnalysisKind.NOVELTY, AnalysisKind.DISAGREEMENT):
        made = version.analyses.filter(kind=kind).first()
        return redirect(made or analysis_start(kind=kind, version=version, user=request.user))
    form = TransferForm(request.POST or None, version=version)
    if form.is_valid():
        job = analysis_start(
            kind=AnalysisKind.TRANSFER, version=version, user=request.user, **form.arguments
        )
        return redirect(job)
    page = _page(request, version.analyses.all())
    context = {"area": version.area, "version": version, "form": form, "page": page}
    return render(request, "analysis/of_version.html", context)


@for_managers
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    analysis = get_object_or_404(Analysis.objects.select_related("area"), pk=pk)
    maps = pictures(analysis)
    shown = request.GET.get("map") if request.GET.get("map") in maps else next(iter(maps), "")
    versions = analysis.versions.select_related("taxon").defer("summary")
    context = {
        "area": analysis.area,
        "analysis": analysis,
        "figures": analysis.figures,
        "findings": findings(analysis),
        "maps": maps,
        "shown": shown,
        "picture": maps.get(shown or ""),
        "chart": analysis.kind == AnalysisKind.REGRESSION and performance_chart(analysis),
        "versions": versions.order_by("taxon__name", "number"),
    }
    return render(request, "analysis/detail.html", context)


@for_managers
@cache_control(private=True, max_age=SECONDS_IN_A_DAY)
def tile(request: HttpRequest, pk: int, raster: str, z: int, x: int, y: int) -> HttpResponse:
    analysis = _analysis_with(raster, pk)
    picture, path = pictures(analysis)[raster], analysis.raster(raster)
    png = render_tile(path, z, x, y, style=picture.style, value_range=picture.value_range)
    return HttpResponse(png, content_type="image/png")


@for_managers
def download(request: HttpRequest, pk: int, raster: str) -> FileResponse:
    analysis = _analysis_with(raster, pk)
    name = f"{slugify(analysis.title)[:100] or analysis.pk}-{raster}.tif"
    return FileResponse(analysis.raster(raster).open("rb"), as_attachment=True, filename=name)


@for_managers
@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    analysis = get_object_or_404(Analysis, pk=pk)
    analysis_delete(analysis)
    return redirect("analyses", analysis.area.pk)


@for_managers
@require_POST
def delete_scenario(request: HttpRequest, pk: int) -> HttpResponse:
    scenario = get_object_or_404(Scenario, pk=pk)
    scenario_delete(scenario)
    return redirect("analyses", scenario.area.pk)


def _page(request: HttpRequest, found: QuerySet[Analysis]) -> object:
    return Paginator(found.defer("figures"), PAGE_SIZE).get_page(request.GET.get("page"))


def _analysis_with(raster: str, pk: int) -> Analysis:
    return get_object_or_404(Analysis, pk=pk, rasters__contains=[raster])
