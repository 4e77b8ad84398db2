from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.access import SignedInRequest, for_managers
from jobs.services import job_start, upload_store
from occurrences import jobs
from occurrences.forms.area import AreaForm


@for_managers
def area_new(request: SignedInRequest) -> HttpResponse:
    form = AreaForm(request.POST or None, request.FILES or None)
    if not form.is_valid():
        return render(request, "occurrences/area_form.html", {"form": form})
    given = {name: form.cleaned_data[name] for name in ("boundary", "regions")}
    files = {name: upload_store(upload) for name, upload in given.items() if upload}
    job = job_start(
        jobs.add_area,
        form.cleaned_data | files,
        title=_("Add the area %(name)s") % form.cleaned_data,
        user=request.user,
        uploads=list(files.values()),
    )
    return redirect(job)
