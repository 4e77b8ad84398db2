from datetime import timedelta

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import cache_control

from accounts.access import SignedInRequest, for_anyone, for_managers
from jobs.health import health_now
from jobs.models import UNFINISHED, Job
from models_app.jobs import training_start
from portal.site.first_run import FirstTrainingForm, first_run
from portal.site.logo import ICON_SIDES, icon_png

BACKUP_IS_OLD_AFTER = timedelta(days=2)


@for_managers
def get_started(request: SignedInRequest) -> HttpResponse:
    run, form = first_run(), None
    if run.area and run.next_step == "training":
        form = FirstTrainingForm(request.POST or None, run=run)
        if form.is_valid():
            return redirect(training_start(area=run.area, user=request.user, **form.order()))
    busy = Job.objects.filter(state__in=UNFINISHED).order_by("pk").last()
    context = {"run": run, "form": form, "busy": busy, "is_first_run_page": True}
    return render(request, "portal/site/first_run.html", context)


@for_managers
def status(request: HttpRequest) -> HttpResponse:
    health = health_now()
    backup = health.last_backup
    context = {
        "health": health,
        "free_bytes": (health.free_disk_mb or 0) * 10**6,
        "is_backed_up": backup and timezone.now() - backup < BACKUP_IS_OLD_AFTER,
        "site_url": settings.SITE_URL,
    }
    return render(request, "portal/site/status.html", context)


@for_anyone
@cache_control(public=True, max_age=3600)
def icon(request: HttpRequest, side: int) -> HttpResponse:
    if side not in ICON_SIDES:
        raise Http404
    logo = settings.SITE_LOGO or str(settings.BASE_DIR / "static" / "img" / "icon-512.png")
    return HttpResponse(icon_png(logo, side), content_type="image/png")
