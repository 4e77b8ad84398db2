from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.access import SignedInRequest, Viewer, for_anyone, for_experts
from fieldfare.errors import InputError
from occurrences.models import Taxon, TaxonRange
from occurrences.ranges.drawing import drawing_of
from occurrences.ranges.exclusions import exclusions_for, report_leave_out, report_put_back
from occurrences.ranges.forms import LeaveOutForm, PutBackForm
from occurrences.ranges.selectors import MOST_THREATENED_FIRST, RangeFilter, is_due, ranges_for
from occurrences.scopes import covered_by
from occurrences.visibility import observations_for

PAGE_SIZE = 50


@for_anyone
def range_list(request: HttpRequest) -> HttpResponse:
    chosen = RangeFilter(request.GET, ranges_for(request.user))
    ranges = chosen.qs.order_by(*MOST_THREATENED_FIRST)
    context = {
        "form": chosen.form,
        "page": Paginator(ranges, PAGE_SIZE).get_page(request.GET.get("page")),
        "any_in_full": ranges.filter(public=False).exists(),
    }
    return render(request, "occurrences/ranges/list.html", context)


@for_anyone
def range_detail(request: HttpRequest, pk: int) -> HttpResponse:
    taxon = get_object_or_404(Taxon.with_merged, pk=pk)
    if taxon.merged_into_id:
        return redirect("range", taxon.merged_into_id)
    left_out = exclusions_for(request.user, taxon).select_related("expert")
    context: dict[str, Any] = {
        "taxon": taxon,
        "range": (stored := ranges_for(request.user).filter(taxon=taxon).first()),
        "due": is_due(taxon),
        "page": Paginator(left_out, PAGE_SIZE).get_page(request.GET.get("page")),
        "form": LeaveOutForm(),
    }
    if stored:
        drawing = drawing_of(stored)
        context |= {"drawing": drawing, "corners": _corners(drawing["corners"], request.user)}
    return render(request, "occurrences/ranges/detail.html", context)


@for_experts
@require_POST
def leave_out(request: SignedInRequest, pk: int) -> HttpResponse:
    return _change(request, pk, LeaveOutForm(request.POST), report_leave_out, _("Left out."))


@for_experts
@require_POST
def put_back(request: SignedInRequest, pk: int) -> HttpResponse:
    return _change(request, pk, PutBackForm(request.POST), report_put_back, _("Put back."))


def _corners(corners: list[dict[str, Any]], viewer: Viewer) -> list[dict[str, Any]]:
    named = observations_for(viewer).filter(pk__in=[pk for c in corners for pk in c["reports"]])
    reports = named.select_related("observer").in_bulk()
    covered = set(named.filter(covered_by(viewer)).values_list("pk", flat=True))
    return [
        {
            "reports": [reports[pk] for pk in corner["reports"] if pk in reports],
            "more": corner["count"] - len(corner["reports"]),
            "count": corner["count"],
            "covered": next((pk for pk in corner["reports"] if pk in covered), None),
        }
        for corner in corners
    ]


def _change(
    request: SignedInRequest, pk: int, form: Form, service: Callable[..., None], done: str
) -> HttpResponse:
    taxon = get_object_or_404(Taxon, pk=pk)
    shown = ranges_for(request.user).filter(taxon=taxon)
    before = shown.first()
    try:
        if not form.is_valid():
            raise InputError(" ".join(f"{f.label}: {f.errors[0]}" for f in form if f.errors))
        service(taxon=taxon, expert=request.user, **form.cleaned_data)
    except InputError as error:
        messages.error(request, str(error))
    else:
        effect = _("Before: %(before)s. Now: %(after)s.")
        effect %= {"before": _in_brief(before), "after": _in_brief(shown.first())}
        messages.success(request, f"{done} {effect}")
    return redirect("range", pk)


def _in_brief(stored: TaxonRange | None) -> str:
    if not stored:
        return _("no range")
    line = _("extent %(eoo)s km², occupancy %(aoo)s km², locations %(locations)s") % {
        "eoo": f"{stored.eoo_km2:,.0f}",
        "aoo": f"{stored.aoo_km2:,.0f}",
        "locations": f"{stored.locations:,}",
    }
    return f"{line}, {stored.category}" if stored.category else line
