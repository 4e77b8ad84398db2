from datetime import date, datetime

from django.contrib import messages
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control

from accounts.access import SignedInRequest, for_managers
from fieldfare.errors import InputError
from fieldfare.rasters.tiles import render_tile
from models_app.kinds import style_of
from models_app.models import Kind, ModelVersion, State
from models_app.views import SECONDS_IN_A_DAY
from occurrences.models import StudyArea
from validation.improving.charts import backtest_chart, dependence_chart
from validation.improving.forms import BacktestForm, PolicyForm
from validation.improving.policy import policy_set
from validation.improving.selectors import policy_of, rival_of
from validation.improving.timeline import timeline
from validation.jobs import backtest_start, comparison_start
from validation.models.retraining import Attempt, Backtest, Comparison, Trigger

TEMPLATES = "validation/improving"
RECENT_ATTEMPTS = 10
CHARTED_PREDICTORS = 2


@for_managers
def policy(request: SignedInRequest, pk: int) -> HttpResponse:
    area = get_object_or_404(StudyArea, pk=pk)
    form = PolicyForm(request.POST if request.method == "POST" else None, instance=policy_of(area))
    if form.is_valid():
        policy_set(area=area, user=request.user, **form.cleaned_data)
        messages.success(request, _("The policy is saved. It is applied every hour."))
        return redirect("retraining", pk)
    candidates = ModelVersion.objects.filter(area=area, state=State.CANDIDATE).defer("summary")
    attempts = Attempt.objects.filter(version__area=area).select_related("version__taxon")
    context = {
        "area": area,
        "form": form,
        "candidates": candidates.select_related("taxon").order_by("taxon__name", "number"),
        "attempts": attempts.order_by("-pk")[:RECENT_ATTEMPTS],
    }
    return render(request, f"{TEMPLATES}/policy.html", context)


@for_managers
def backtests(request: SignedInRequest, pk: int) -> HttpResponse:
    area, year = get_object_or_404(StudyArea, pk=pk), timezone.localdate().year
    form = BacktestForm(
        request.POST or None, initial={"first_year": year - 6, "last_year": year - 2}
    )
    if form.is_valid():
        taxon = form.cleaned_data.pop("taxon")
        taxa = [taxon] if taxon else []
        return redirect(
            backtest_start(area=area, taxa=taxa, user=request.user, **form.cleaned_data)
        )
    context = {"area": area, "form": form, "backtests": area.backtests.all()}
    return render(request, f"{TEMPLATES}/backtests.html", context)


@for_managers
def backtest(request: HttpRequest, pk: int) -> HttpResponse:
    stored = get_object_or_404(Backtest, pk=pk)
    titles = {"rate": _("Reports caught, by year"), "suitable_share": _("Area marked, by year")}
    charts = {
        text: backtest_chart(stored.figures["years"], key, text) for key, text in titles.items()
    }
    context = {"area": stored.area, "backtest": stored, "charts": charts, **stored.figures}
    return render(request, f"{TEMPLATES}/backtest.html", context)


@for_managers
def drivers(request: HttpRequest, pk: int) -> HttpResponse:
    from validation.improving.drivers import area_drivers

    area = get_object_or_404(StudyArea, pk=pk)
    kind = Kind.RISK if request.GET.get("kind") == Kind.RISK else Kind.SUITABILITY
    context = {
        "area": area,
        "kind": kind,
        "has_risk": area.versions.filter(kind=Kind.RISK).exists(),
    }
    try:
        found = area_drivers(area, kind)
        top = found["predictors"][:CHARTED_PREDICTORS]
        context |= found | {"charts": {p["name"]: dependence_chart(p, found["maps"]) for p in top}}
    except InputError as error:
        context["reason"] = str(error)
    return render(request, f"{TEMPLATES}/drivers.html", context)


@for_managers
def comparison(request: SignedInRequest, pk: int) -> HttpResponse:
    from validation.improving.comparing import comparison_json

    version, number = get_object_or_404(ModelVersion, pk=pk), request.GET.get("against", "")
    try:
        against = rival_of(version, int(number) if number else None)
    except InputError, ValueError:
        raise Http404 from None
    if request.method == "POST":
        return redirect(comparison_start(version=version, against=against, user=request.user))
    figures = comparison_json(version, against)
    context = figures | {
        "area": version.area,
        "version": version,
        "against": against,
        "made": Comparison.between(version, against),
    }
    if day := (figures["trial"] or {}).get("trained_to"):
        context["trained_to"] = date.fromisoformat(day)
    page = "comparison_cards" if "HX-Request" in request.headers else "comparison"
    return render(request, f"{TEMPLATES}/{page}.html", context)


@for_managers
@cache_control(private=True, max_age=SECONDS_IN_A_DAY)
def change_tile(request: HttpRequest, pk: int, z: int, x: int, y: int) -> HttpResponse:
    made = get_object_or_404(Comparison, pk=pk)
    tile = render_tile(made.raster, z, x, y, style=style_of(made.version.kind, "change"))
    return HttpResponse(tile, content_type="image/png")


@for_managers
def change_download(request: HttpRequest, pk: int) -> FileResponse:
    return FileResponse(get_object_or_404(Comparison, pk=pk).raster.open("rb"), as_attachment=True)


@for_managers
def version_timeline(request: HttpRequest, pk: int) -> HttpResponse:
    version = get_object_or_404(ModelVersion, pk=pk)
    events = timeline(version)
    for event in events:
        event["at"] = datetime.fromisoformat(event["at"])
        if "cutoff" in event:
            event["cutoff"] = date.fromisoformat(event["cutoff"])
            event["trigger"] = event["trigger"] and Trigger(event["trigger"]).label
            event["state_label"] = State(event["state"]).label
    context = {"area": version.area, "version": version, "events": events}
    return render(request, f"{TEMPLATES}/timeline.html", context)
