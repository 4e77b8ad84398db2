from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from accounts.access import SignedInRequest, for_anyone, for_volunteers
from occurrences.forms.report import ReportForm
from occurrences.reporting import Sighting, observation_submit
from occurrences.visibility import observations_for


@for_volunteers
def report_new(request: SignedInRequest) -> HttpResponse:
    form = ReportForm(request.POST or None)
    if form.is_valid():
        fields = dict(form.cleaned_data)
        key = fields.pop("key")
        try:
            observation_submit(observer=request.user, sighting=Sighting(**fields), key=key)
        except ValidationError as error:
            form.add_error(None, error)
        else:
            messages.success(request, _("Thank you. An expert will review your report."))
            return redirect("my_reports")
    return render(request, "occurrences/report_form.html", {"form": form})


@for_anyone
def report_detail(request: HttpRequest, pk: int) -> HttpResponse:
    reports = observations_for(request.user).select_related("taxon", "observer")
    return render(request, "occurrences/report.html", {"report": get_object_or_404(reports, pk=pk)})
