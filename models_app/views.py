from django.contrib import messages
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST

from accounts.access import SignedInRequest, for_managers
from fieldfare.errors import FieldfareError
from fieldfare.rasters.tiles import render_tile
from jobs.services import job_start
from models_app import jobs
from models_app.forms import TrainingForm
from models_app.layers.services import layers_in_use
from models_app.models import RASTERS, ModelVersion
from models_app.versions import version_promote, version_retire
from occurrences.models import StudyArea

SECONDS_IN_A_DAY = 86_400


@for_managers
def train(request: SignedInRequest, pk: int) -> HttpResponse:
    area = get_object_or_404(StudyArea, pk=pk)
    form = TrainingForm(request.POST or None)
    if not form.is_valid():
        context = {"area": area, "form": form, "has_layers": layers_in_use(area).exists()}
        return render(request, "models_app/train.html", context)
    taxon, until, rule = (form.cleaned_data[name] for name in ("taxon", "until", "rule"))
    job = job_start(
        jobs.train,
        {"area": pk, "taxon": taxon and taxon.pk, "until": until and str(until), "rule": rule},
        title=_("Train %(taxon)s in %(area)s") % {"taxon": taxon or _("all species"), "area": area},
        user=request.user,
    )
    return redirect(job)


@for_managers
@require_POST
def promote(request: SignedInRequest, pk: int) -> HttpResponse:
    version = version_promote(version=get_object_or_404(ModelVersion, pk=pk), user=request.user)
    messages.success(request, _("%(version)s is now the current map.") % {"version": version})
    return redirect(version)


@for_managers
@require_POST
def retire(request: HttpRequest, pk: int) -> HttpResponse:
    version = get_object_or_404(ModelVersion, pk=pk)
    try:
        version_retire(version=version)
    except FieldfareError as error:
        messages.error(request, str(error))
    return redirect(version)


@for_managers
@cache_control(private=True, max_age=SECONDS_IN_A_DAY)
def tile(request: HttpRequest, pk: int, raster: str, z: int, x: int, y: int) -> HttpResponse:
    path = _version_with(raster, pk).raster(raster)
    return HttpResponse(render_tile(path, z, x, y, style=raster), content_type="image/png")


@for_managers
def download(request: HttpRequest, pk: int, raster: str) -> FileResponse:
    version = _version_with(raster, pk)
    name = f"{slugify(version.taxon.name)}-v{version.number}-{raster}.tif"
    return FileResponse(version.raster(raster).open("rb"), as_attachment=True, filename=name)


def _version_with(raster: str, pk: int) -> ModelVersion:
    if raster not in RASTERS:
        raise Http404
    return get_object_or_404(ModelVersion.objects.defer("summary"), pk=pk)
