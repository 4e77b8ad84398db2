"""The managers' pages of plans and alerts."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts.access import SignedInRequest, for_managers
from fieldfare.errors import InputError
from occurrences.models import StudyArea
from validation.acting.alerts import alerts
from validation.acting.forms import PlanForm
from validation.acting.jobs import planning_start
from validation.acting.plans import plan_close, plans_with_progress, sites_with_progress
from validation.acting.serializers import SiteProgressSerializer
from validation.models.surveys import Plan

PER_PAGE = 50


@for_managers
def plan_list(request: SignedInRequest, pk: int) -> HttpResponse:
    area = get_object_or_404(StudyArea, pk=pk)
    form = PlanForm(area, request.POST or None)
    if form.is_valid():
        try:
            return redirect(planning_start(user=request.user, **form.cleaned_data))
        except InputError as error:
            form.add_error(None, str(error))
    plans = Paginator(plans_with_progress().filter(version__area=area), PER_PAGE)
    context = {"area": area, "form": form, "page": plans.get_page(request.GET.get("page"))}
    return render(request, "validation/acting/plans.html", context)


@for_managers
def plan_detail(request: HttpRequest, pk: int) -> HttpResponse:
    plan = get_object_or_404(plans_with_progress(), pk=pk)
    sites = SiteProgressSerializer(sites_with_progress(plan), many=True).data
    context = {
        "plan": plan,
        "area": plan.version.area,
        "sites": sites,
        "page": Paginator(sites, PER_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "validation/acting/plan.html", context)


@for_managers
@require_POST
def close(request: HttpRequest, pk: int) -> HttpResponse:
    plan = get_object_or_404(Plan, pk=pk)
    plan_close(plan)
    return redirect(plan)


@for_managers
def alert_list(request: HttpRequest) -> HttpResponse:
    page = Paginator(alerts(), PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "validation/acting/alerts.html", {"page": page})
