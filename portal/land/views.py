import json

from django.db.models import Case, Q, Value, When
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts.access import SignedInRequest, for_volunteers
from fieldfare.errors import InputError
from occurrences.clusters import Viewport, clusters
from occurrences.models import Region, Status
from portal.land.forms import PropertyForm
from portal.land.lookup import land_of
from portal.land.properties import property_add

REPORTS_PER_PAGE = 10


@for_volunteers
def choose(request: SignedInRequest) -> HttpResponse:
    if (region := request.GET.get("region", "")[:18]).isascii() and region.isdecimal():
        return redirect("holding", "regions", region)
    form = PropertyForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        try:
            return redirect(property_add(owner=request.user, **form.cleaned_data))
        except InputError as error:
            form.add_error("file", str(error))
    context = {
        "form": form,
        "properties": request.user.properties.only("name", "owner"),
        "regions": Region.objects.values("pk", "name", "area__name").order_by("area__name", "name"),
    }
    return render(request, "portal/land/choose.html", context)


@for_volunteers
def holding(request: SignedInRequest, kind: str, pk: str) -> HttpResponse:
    land, held = land_of(request.user, kind, pk)
    habitats = held.habitats()
    named = [h for h in habitats if str(h.version.pk) == request.GET.get("map")]
    # Paged by id and never counted, since a county may hold most of a million.
    reports = held.reports().prefetch_related("taxon", "observer").order_by("-pk")
    if (before := request.GET.get("before", "")[:18]).isascii() and before.isdecimal():
        reports = reports.filter(pk__lt=before)
    rows = list(reports[: REPORTS_PER_PAGE + 1])
    context = {
        "land": land,
        "kind": kind,
        "km2": held.km2,
        "outline": json.loads(land.boundary.json),
        "habitats": habitats,
        "threats": [habitat for habitat in habitats if habitat.uninvaded_km2 is not None],
        "shown": next(iter(named or habitats), None),
        "reports": rows[:REPORTS_PER_PAGE],
        "older": rows[-2].pk if len(rows) > REPORTS_PER_PAGE else None,
    }
    return render(request, "portal/land/holding.html", context)


@for_volunteers
def points(request: SignedInRequest, kind: str, pk: str) -> JsonResponse:
    reports = land_of(request.user, kind, pk)[1].reports().filter(Q(exact=True))
    viewport = Viewport(request.GET)
    if viewport.errors:
        return JsonResponse(viewport.errors, status=400)
    dot = Case(When(status=Status.VERIFIED, then=Value("report")), default=Value("unverified"))
    return JsonResponse(clusters(reports, viewport.cleaned_data, kind=dot))


@for_volunteers
@require_POST
def delete(request: SignedInRequest, pk: int) -> HttpResponse:
    get_object_or_404(request.user.properties, pk=pk).delete()
    return redirect("land")
