from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts.access import for_managers
from jobs.models import Job
from jobs.services import job_cancel

JOBS_LISTED = 50


@for_managers
def job_list(request: HttpRequest) -> HttpResponse:
    jobs = Job.objects.select_related("started_by").order_by("-pk")[:JOBS_LISTED]
    return render(request, "jobs/list.html", {"jobs": jobs})


@for_managers
def job_detail(request: HttpRequest, pk: int) -> HttpResponse:
    return render(request, "jobs/detail.html", {"job": get_object_or_404(Job, pk=pk)})


@for_managers
@require_POST
def cancel(request: HttpRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=pk)
    job_cancel(job)
    return redirect(job)
