from dataclasses import replace

from django.contrib import messages
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST

from accounts.access import SignedInRequest, for_managers
from fieldfare.errors import InputError
from fieldfare.rasters.legends import CLASS_COLOURS, LEGENDS, Legend
from fieldfare.rasters.tiles import render_tile
from jobs.files import local_path
from models_app.layers.forms import CatalogueForm, DeriveForm, LayersForm
from models_app.layers.gaps import blank_share, gap_warning, gap_warnings
from models_app.layers.jobs import adding_start, deriving_start, fetching_start
from models_app.layers.services import layer_withdraw, layers_in_use
from models_app.layers.wording import KIND_GROUPS, KIND_WORDS
from models_app.models import Layer
from occurrences.models import StudyArea

SECONDS_IN_A_DAY = 86_400


@for_managers
def layers(request: SignedInRequest, pk: int) -> HttpResponse:
    area = get_object_or_404(StudyArea, pk=pk)
    form = LayersForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        return redirect(adding_start(area=area, user=request.user, **form.cleaned_data))
    in_use = list(layers_in_use(area))
    context = {
        "area": area,
        "form": form,
        "layers": in_use,
        "warnings": gap_warnings(in_use),
        "complete_share": 1 - blank_share(in_use),
    }
    return render(request, "models_app/layers.html", context)


@for_managers
def derive(request: SignedInRequest, pk: int) -> HttpResponse:
    area = get_object_or_404(StudyArea, pk=pk)
    kind = request.GET.get("kind")
    if not kind:
        return render(request, "models_app/layer_kinds.html", {"area": area, "groups": KIND_GROUPS})
    if kind not in KIND_WORDS:
        raise Http404
    in_use = list(layers_in_use(area))
    form = DeriveForm(request.POST or None, request.FILES or None, kind=kind, layers=in_use)
    if form.is_valid():
        try:
            job = deriving_start(area=area, user=request.user, kind=kind, **form.cleaned_data)
        except InputError as error:
            form.add_error(None, str(error))
        else:
            return redirect(job)
    title, meaning = KIND_WORDS[kind]
    context = {"area": area, "form": form, "title": title, "meaning": meaning}
    return render(request, "models_app/layer_derive.html", context)


@for_managers
def catalogue(request: SignedInRequest, pk: int) -> HttpResponse:
    area = get_object_or_404(StudyArea, pk=pk)
    form = CatalogueForm(request.POST or None)
    if form.is_valid():
        return redirect(fetching_start(area=area, user=request.user, **form.cleaned_data))
    return render(request, "models_app/layer_catalogue.html", {"area": area, "form": form})


@for_managers
def layer_page(request: HttpRequest, pk: int) -> HttpResponse:
    layer = get_object_or_404(Layer.objects.select_related("area"), pk=pk)
    context = {
        "area": layer.area,
        "layer": layer,
        "legend": _legend(layer),
        "warning": layer.in_use and gap_warning(layer),
        "inputs": layer.made_from.all(),
        "versions": layer.versions.count(),
    }
    return render(request, "models_app/layer.html", context)


@for_managers
@cache_control(private=True, max_age=SECONDS_IN_A_DAY)
def tile(request: HttpRequest, pk: int, z: int, x: int, y: int) -> HttpResponse:
    layer = get_object_or_404(Layer, pk=pk)
    style = "suitable" if layer.is_mask else "classes" if layer.categorical else "layer"
    span = layer.minimum, layer.maximum
    png = render_tile(local_path(layer.file), z, x, y, style=style, value_range=span)
    return HttpResponse(png, content_type="image/png")


@for_managers
def download(request: HttpRequest, pk: int) -> FileResponse:
    layer = get_object_or_404(Layer, pk=pk)
    name = f"{slugify(layer.name) or 'layer'}.tif"
    return FileResponse(local_path(layer.file).open("rb"), as_attachment=True, filename=name)


@for_managers
@require_POST
def withdraw_layer(request: HttpRequest, pk: int) -> HttpResponse:
    layer = get_object_or_404(Layer, pk=pk)
    layer_withdraw(layer)
    messages.success(request, _("New maps will not use %(layer)s.") % {"layer": layer})
    return redirect("layers", layer.area.pk)


def _legend(layer: Layer) -> Legend:
    if layer.is_mask:
        return Legend("", LEGENDS["suitable"].colours[1:], (_("Kept"),))
    if layer.categorical:
        colours = tuple(CLASS_COLOURS[code % len(CLASS_COLOURS)] for code in layer.classes)
        return Legend("", colours, tuple(map(str, layer.classes)))
    return replace(LEGENDS["layer"], labels=layer.range_labels)
