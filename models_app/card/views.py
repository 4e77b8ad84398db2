from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.html import format_html
from django.utils.http import content_disposition_header
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control

from accounts.access import SignedInRequest, for_managers
from fieldfare.card.blocks import Block, Table
from fieldfare.card.markup import fragment
from fieldfare.errors import InputError
from fieldfare.plots.base import CONTENT_TYPES
from models_app.models import ModelVersion
from occurrences.models import StudyArea

SECONDS_IN_A_DAY = 86_400
# The views import the services as they run: those load the learners, which other pages never need.


def blocks_html(blocks: Iterable[Block], version: ModelVersion) -> SafeString:
    """Render part of a card. The library escapes every text."""
    return mark_safe(
        fragment(blocks, lambda p: reverse("version_picture", args=[version.pk, p.file_name]))
    )


def about_a_version(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponseBase]:
    """Look the version up for a manager, and say why if it cannot be explained."""

    @for_managers
    @wraps(view)
    def respond(request: SignedInRequest, pk: int, **more: Any) -> HttpResponse:
        versions = ModelVersion.objects.select_related("taxon", "area").defer("summary")
        version = get_object_or_404(versions, pk=pk)
        try:
            return view(request, version, **more)
        except InputError as error:
            if request.headers.get("HX-Request"):
                return HttpResponse(format_html('<p class="notice error">{}</p>', error))
            messages.error(request, str(error))
            return redirect(version)

    return respond


@about_a_version
def card(request: SignedInRequest, version: ModelVersion) -> HttpResponse:
    from models_app.card.services import version_card

    return HttpResponse(blocks_html(version_card(version).sections, version))


@about_a_version
def download(request: SignedInRequest, version: ModelVersion) -> HttpResponse:
    from models_app.card.services import version_card

    name = f"{slugify(version.taxon.name)}-v{version.number}-card.html"
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(version_card(version).html(), headers=headers)


@about_a_version
@cache_control(private=True, max_age=SECONDS_IN_A_DAY)
def picture(request: SignedInRequest, version: ModelVersion, name: str) -> HttpResponse:
    from models_app.card.services import version_card

    whole = version_card(version)
    if (wanted := whole.pictures.get(name)) is None:
        raise Http404
    return HttpResponse(whole.drawn(wanted), content_type=CONTENT_TYPES[wanted.format])


@about_a_version
def layer_sets(request: SignedInRequest, version: ModelVersion) -> HttpResponse:
    from fieldfare.card.layers import comparison_blocks
    from fieldfare.diagnostics.comparison import latest_comparison
    from models_app.card.forms import ComparisonForm
    from models_app.card.jobs import comparing_start
    from models_app.card.services import stored_model

    model = stored_model(version)
    form = ComparisonForm(request.POST or None, model=model)
    if form.is_valid():
        return redirect(comparing_start(version=version, user=request.user, **form.choices()))
    latest = latest_comparison(model)
    table = blocks_html(comparison_blocks(latest), version) if latest else ""
    context = {"version": version, "area": version.area, "form": form, "table": table}
    return render(request, "models_app/card/layer_sets.html", context)


@for_managers
def top_layers(request: SignedInRequest, pk: int) -> HttpResponse:
    from models_app.card import jobs, services

    area = get_object_or_404(StudyArea, pk=pk)
    if request.method == "POST":
        return redirect(jobs.ranking_start(area=area, user=request.user))
    try:
        top = services.top_layers(area)
    except InputError as error:
        messages.error(request, str(error))
        return redirect("train", area.pk)
    table = Table(_("Models with the layer in their top three"), *services.top_layer_rows(top))
    context = {"area": area, "top": top, "table": mark_safe(fragment([table], str))}
    return render(request, "models_app/card/top_layers.html", context)
