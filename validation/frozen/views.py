import io

from django import forms
from django.contrib import messages
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.access import SignedInRequest, for_anyone, for_managers
from fieldfare.errors import InputError
from occurrences.models import StudyArea
from validation.frozen.files import FORMATS, report_file
from validation.frozen.services import report_as_it_stands, report_freeze, report_share
from validation.models import AccuracyReport, FrozenReport
from validation.plots import verdict_plot


class FreezingForm(forms.Form):
    title = forms.CharField(label=_("Title"), required=False)


def download(report: FrozenReport, ending: str) -> FileResponse:
    if ending not in FORMATS:
        raise Http404
    name = f"{slugify(report.title)[:80]}-{timezone.localdate(report.created_at)}.{ending}"
    return FileResponse(io.BytesIO(report_file(report, ending)), as_attachment=True, filename=name)


def _file(request: HttpRequest, report: FrozenReport, ending: str) -> HttpResponse | FileResponse:
    if ending != "svg":
        return download(report, ending)
    plot = verdict_plot(report.taxa, narrow="narrow" in request.GET)
    return HttpResponse(plot, content_type="image/svg+xml")


def _page(request: HttpRequest, report: FrozenReport, template: str) -> HttpResponse:
    context = {
        "area": report.area,
        "frozen": report,
        "reports": [AccuracyReport(figures=figures) for figures in report.taxa],
        "formats": FORMATS,
        "link": report.shared_path and request.build_absolute_uri(report.shared_path),
    }
    return render(request, template, context)


@for_managers
def frozen_reports(request: SignedInRequest, pk: int) -> HttpResponse:
    area = get_object_or_404(StudyArea, pk=pk)
    form = FreezingForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            return redirect(report_freeze(area=area, user=request.user, **form.cleaned_data))
        except InputError as error:
            form.add_error(None, str(error))
    kept = FrozenReport.objects.filter(area=area).defer("taxa").order_by("-pk")
    context = {"area": area, "form": form, "kept": kept}
    return render(request, "validation/frozen_list.html", context)


@for_managers
def todays_file(request: HttpRequest, pk: int, ending: str) -> FileResponse:
    return download(report_as_it_stands(get_object_or_404(StudyArea, pk=pk)), ending)


@for_managers
def frozen_report(request: HttpRequest, pk: int) -> HttpResponse:
    return _page(request, get_object_or_404(FrozenReport, pk=pk), "validation/frozen.html")


@for_managers
def frozen_file(request: HttpRequest, pk: int, ending: str) -> HttpResponse | FileResponse:
    return _file(request, get_object_or_404(FrozenReport, pk=pk), ending)


@for_managers
@require_POST
def share(request: HttpRequest, pk: int) -> HttpResponse:
    report = get_object_or_404(FrozenReport, pk=pk)
    if not report_share(report=report, shared="share" in request.POST).token:
        messages.success(request, _("The link no longer works."))
    return redirect(report)


@for_anyone
@never_cache
def shared_report(request: HttpRequest, token: str) -> HttpResponse:
    page = _page(request, get_object_or_404(FrozenReport, token=token), "validation/shared.html")
    page["X-Robots-Tag"] = "noindex, nofollow"
    return page


@for_anyone
@never_cache
def shared_file(request: HttpRequest, token: str, ending: str) -> HttpResponse | FileResponse:
    return _file(request, get_object_or_404(FrozenReport, token=token), ending)
