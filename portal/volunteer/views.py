from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render

from accounts.access import SignedInRequest, for_volunteers
from occurrences.visibility import observations_for

REPORTS_PER_PAGE = 30


@for_volunteers
def start(request: SignedInRequest) -> HttpResponse:
    """Send each role to its own next task."""
    if request.user.is_manager:
        return redirect("dashboard")
    return redirect("review_queue" if request.user.is_expert else "my_reports")


@for_volunteers
def my_reports(request: SignedInRequest) -> HttpResponse:
    reports = observations_for(request.user).filter(observer=request.user)
    pages = Paginator(reports.select_related("taxon").order_by("-pk"), REPORTS_PER_PAGE)
    page = pages.get_page(request.GET.get("page"))
    return render(request, "portal/my_reports.html", {"page": page})
