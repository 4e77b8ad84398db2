from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts.access import SignedInRequest, for_anyone, for_managers
from fieldfare.errors import InputError
from jobs.health import recent_health
from jobs.models import Job, JobState
from jobs.services import job_cancel, job_retry, retry_obstacle

JOBS_PER_PAGE = 50


@for_managers
def job_list(request: HttpRequest) -> HttpResponse:
    jobs = Job.objects.select_related("started_by").order_by("-pk")
    if (state := request.GET.get("state")) in JobState.values:
        jobs = jobs.filter(state=state)
    page = Paginator(jobs, JOBS_PER_PAGE).get_page(request.GET.get("page"))
    context = {"page": page, "state": state, "states": JobState.choices}
    return render(request, "jobs/list.html", context)


@for_managers
def job_detail(request: HttpRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=pk)
    return render(request, "jobs/detail.html", {"job": job, "obstacle": retry_obstacle(job)})


@for_managers
@require_POST
def cancel(request: HttpRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=pk)
    job_cancel(job)
    return redirect(job)


@for_managers
@require_POST
def retry(request: SignedInRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=pk)
    try:
        job_retry(job, user=request.user)
    except InputError as error:
        messages.error(request, str(error))
    return redirect(job)


@for_anyone
@never_cache
@require_safe
def health(request: HttpRequest) -> JsonResponse:
    found = recent_health()
    answer = {"ok": found.ok, "checks": found.checks, "last_backup": found.last_backup}
    return JsonResponse(answer, status=200 if found.ok else 503)
