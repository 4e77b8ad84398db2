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
from models_app.card.views import SECONDS_IN_A_DAY, about_a_version, blocks_html
from models_app.forms import TrainingForm
from models_app.jobs import training_start
from models_app.kinds import style_of
from models_app.layers.gaps import gap_warnings
from models_app.layers.services import layers_in_use
from models_app.models import ModelVersion
from models_app.versions import version_promote, version_retire
from occurrences.models import StudyArea


@for_managers
def train(request: SignedInRequest, pk: int) -> HttpResponse:
    return _training_page(request, get_object_or_404(StudyArea, pk=pk))


@about_a_version
def train_again(request: SignedInRequest, version: ModelVersion) -> HttpResponse:
    """Show a version's correlation screen above the Train form, filled with its settings."""
    from fieldfare.card.layers import screen_blocks
    from models_app.card.services import stored_model

    screen = blocks_html(screen_blocks(stored_model(version)), version)
    return _training_page(request, version.area, version, screen)


def _training_page(
    request: SignedInRequest, area: StudyArea, like: ModelVersion | None = None, screen: str = ""
) -> HttpResponse:
    layers = list(layers_in_use(area))
    form = TrainingForm(request.POST or None, area=area, layers=layers, like=like)
    if form.is_valid():
        return redirect(training_start(area=area, user=request.user, **form.order()))
    context = {"area": area, "form": form, "layers": layers, "like": like, "screen": screen}
    return render(request, "models_app/train.html", context | {"warnings": gap_warnings(layers)})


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
    version = _version_with(raster, pk)
    png = render_tile(version.raster(raster), z, x, y, style=style_of(version.kind, raster))
    return HttpResponse(png, content_type="image/png")


@for_managers
def download(request: HttpRequest, pk: int, raster: str) -> FileResponse:
    version = _version_with(raster, pk)
    name = f"{slugify(version.taxon.name)}-v{version.number}-{raster}.tif"
    return FileResponse(version.raster(raster).open("rb"), as_attachment=True, filename=name)


def _version_with(raster: str, pk: int) -> ModelVersion:
    version = get_object_or_404(ModelVersion.objects.defer("summary"), pk=pk)
    if raster not in version.rasters:
        raise Http404
    return version
