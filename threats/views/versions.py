"""A manager's threat models."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.utils.safestring import mark_safe
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST

from accounts.access import SignedInRequest, for_managers
from fieldfare.card.markup import fragment
from fieldfare.errors import InputError
from fieldfare.plots.base import CONTENT_TYPES
from models_app.card.views import SECONDS_IN_A_DAY
from models_app.models import State
from threats.field_tests import field_tests
from threats.forms import TrainingForm
from threats.jobs import promoting_start, training_start
from threats.models import PredictionChange, ThreatVersion, WorldLayer
from threats.selectors import calls_differing, current_version, match_counts
from threats.versions import version_retire
from threats.views.public import PAGE_SIZE

VERSIONS_ON_A_PAGE = 10


@for_managers
def overview(request: HttpRequest) -> HttpResponse:
    versions = Paginator(ThreatVersion.objects.all(), VERSIONS_ON_A_PAGE)
    page = versions.get_page(request.GET.get("page"))
    context = {
        "page": page,
        "tests": field_tests(list(page)) if page else [],
        "assessed": match_counts().get("standing"),
        "has_layers": WorldLayer.objects.filter(in_use=True).exists,
    }
    return render(request, "threats/models.html", context)


@for_managers
def train(request: SignedInRequest) -> HttpResponse:
    form = TrainingForm(request.POST or None)
    if form.is_valid():
        return redirect(training_start(user=request.user, **form.chosen()))
    context = {"form": form, "assessed": match_counts().get("standing")}
    return render(request, "threats/train.html", context)


@for_managers
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    from threats.evaluation import evaluation_card

    version = get_object_or_404(ThreatVersion, pk=pk)
    sections = evaluation_card(version).sections
    card = fragment(sections, lambda p: reverse("threat_model_picture", args=[pk, p.file_name]))
    context = {
        "version": version,
        "current": (current := current_version()),
        "turned": calls_differing(version, current) if version.state == State.CANDIDATE else None,
        "report": field_tests([version])[0],
        "card": mark_safe(card),  # the library escapes every text
    }
    return render(request, "threats/model.html", context)


@for_managers
@cache_control(private=True, max_age=SECONDS_IN_A_DAY)
def picture(request: HttpRequest, pk: int, name: str) -> HttpResponse:
    from threats.evaluation import evaluation_card

    wanted = evaluation_card(get_object_or_404(ThreatVersion, pk=pk)).pictures.get(name)
    if wanted is None:
        raise Http404
    return HttpResponse(wanted.draw(), content_type=CONTENT_TYPES[wanted.format])


@for_managers
def download(request: HttpRequest, pk: int) -> HttpResponse:
    from threats.evaluation import evaluation_card

    html = evaluation_card(get_object_or_404(ThreatVersion, pk=pk)).html()
    name = content_disposition_header(True, f"threat-model-{pk}.html")
    return HttpResponse(html, headers={"Content-Disposition": name})


@for_managers
@require_POST
def retrain(request: SignedInRequest, pk: int) -> HttpResponse:
    recipe = get_object_or_404(ThreatVersion, pk=pk).recipe
    return redirect(training_start(user=request.user, **recipe))


@for_managers
@require_POST
def promote(request: SignedInRequest, pk: int) -> HttpResponse:
    version = get_object_or_404(ThreatVersion, pk=pk)
    return redirect(promoting_start(user=request.user, version=version))


@for_managers
@require_POST
def retire(request: HttpRequest, pk: int) -> HttpResponse:
    try:
        version_retire(get_object_or_404(ThreatVersion, pk=pk))
    except InputError as error:
        messages.error(request, str(error))
    return redirect("threat_model", pk)


@for_managers
def changes(request: HttpRequest) -> HttpResponse:
    found = PredictionChange.objects.select_related("taxon").order_by("-pk")
    page = Paginator(found, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "threats/changes.html", {"page": page})
