from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.access import SignedInRequest, for_anyone, for_volunteers
from fieldfare.errors import FieldfareError
from occurrences.forms.report import ReportEditForm, ReportForm, SightingForm
from occurrences.models import SITE_SOURCE, Observation
from occurrences.photos import MOST_PHOTOS, shown_photos
from occurrences.reporting import (
    Sighting,
    may_change,
    observation_edit,
    observation_submit,
    observation_withdraw,
)
from occurrences.scopes import covered_by
from occurrences.visibility import observations_for


@for_volunteers
@never_cache
def report_new(request: SignedInRequest) -> HttpResponse:
    """The page's script sends through the outbox and the API. A plain POST works as well."""
    form = ReportForm(request.POST or None, initial=_starting_values(request))
    if form.is_valid():
        with _refusals_shown_in(form):
            observation_submit(
                observer=request.user,
                sighting=Sighting(**form.said()),
                key=form.cleaned_data["key"],
                photos=_uploads(request),
            )
            return redirect("my_reports")
    return form_page(request, form)


@for_volunteers
@never_cache
def report_edit(request: SignedInRequest, pk: int) -> HttpResponse:
    report = _shown_report(request, pk)
    if not may_change(request.user, report):
        raise PermissionDenied
    form = ReportEditForm(
        request.POST or None,
        initial={**vars(Sighting.of(report)), "revision": report.revision},
        photo_ids=[photo.pk for photo in report.shown_photos],
    )
    if form.is_valid():
        with _refusals_shown_in(form):
            observation_edit(
                observation_id=pk,
                observer=request.user,
                changes=form.said(),
                revision=form.cleaned_data["revision"],
                photos=_uploads(request),
                remove_photos=form.cleaned_data["remove_photos"],
            )
            messages.success(request, _("Your changes are saved."))
            return redirect(report)
    return form_page(request, form, report=report)


@for_volunteers
@require_POST
def report_withdraw(request: SignedInRequest, pk: int) -> HttpResponse:
    report, withdrawn = _shown_report(request, pk), "restore" not in request.POST
    observation_withdraw(observation_id=pk, observer=request.user, withdrawn=withdrawn)
    return redirect(report)


@for_anyone
def report_detail(request: HttpRequest, pk: int) -> HttpResponse:
    report = _shown_report(request, pk)
    to_review = Observation.objects.filter(covered_by(request.user), pk=pk)
    context = {
        "report": report,
        "revisit": _revisit_of(report),
        "may_change": may_change(request.user, report),
        "may_review": report.observer != request.user and to_review.exists(),
    }
    return render(request, "occurrences/report.html", context)


def form_page(request: HttpRequest, form: SightingForm, **context: Any) -> HttpResponse:
    context |= {"form": form, "most_photos": MOST_PHOTOS}
    return render(request, "occurrences/report_form.html", context)


def _shown_report(request: HttpRequest, pk: int) -> Any:
    reports = observations_for(request.user).select_related("taxon", "observer")
    return get_object_or_404(reports.prefetch_related(shown_photos(request.user)), pk=pk)


def _starting_values(request: SignedInRequest) -> dict[str, Any]:
    """The script adds the link's `taxon` and `prompt`, so that they work with no signal too."""
    own = Observation.objects.filter(observer=request.user, source=SITE_SOURCE)
    values: dict[str, Any] = {"licence": own.values_list("licence", flat=True).last()}
    if (revisit := request.GET.get("revisit", "")).isdecimal():
        values |= _revisit_of(_shown_report(request, int(revisit[:20])))
    return values


def _revisit_of(earlier: Any) -> dict[str, Any]:
    # A second report must not give away a place that the first one hides.
    values = {"taxon": earlier.taxon_id, "wild": str(earlier.wild), "private": earlier.hidden}
    if earlier.exact and not earlier.obscured:
        values["longitude"], values["latitude"] = earlier.shown_point.coords
        values["accuracy_m"] = earlier.accuracy_m
    return values


def _uploads(request: HttpRequest) -> list[Any]:
    return request.FILES.getlist("photos")


@contextmanager
def _refusals_shown_in(form: SightingForm) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        form.add_error(None, error)
    except FieldfareError as error:
        form.add_error(None, str(error))
