from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render

from accounts.access import SignedInRequest, for_volunteers
from portal.volunteer.outcomes import own_reports
from validation.models import EXCLUSION_LABELS

REPORTS_PER_PAGE = 30


@for_volunteers
def start(request: SignedInRequest) -> HttpResponse:
    """Send each role to its own next task."""
    if request.user.is_manager:
        return redirect("dashboard")
    return redirect("review_queue" if request.user.is_expert else "my_reports")


@for_volunteers
def my_reports(request: SignedInRequest) -> HttpResponse:
    page = Paginator(own_reports(request.user), REPORTS_PER_PAGE).get_page(request.GET.get("page"))
    rows = [(report, EXCLUSION_LABELS.get(report.map_outcome)) for report in page]  # type: ignore[attr-defined]
    return render(request, "portal/my_reports.html", {"page": page, "rows": rows})
