from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.access import SignedInRequest, for_managers
from jobs.services import job_start, upload_store
from occurrences.forms.imports import ImportForm
from occurrences.imports import jobs
from occurrences.models import ImportRun

IMPORTS_LISTED = 30


@for_managers
def imports(request: SignedInRequest) -> HttpResponse:
    form = ImportForm(request.POST or None, request.FILES or None)
    if not form.is_valid():
        runs = ImportRun.objects.order_by("-pk")[:IMPORTS_LISTED]
        return render(request, "occurrences/imports.html", {"form": form, "runs": runs})
    file = upload_store(form.cleaned_data["file"])
    job = job_start(
        jobs.import_records,
        form.cleaned_data | {"file": file},
        title=_("Import %(file)s") % form.cleaned_data,
        user=request.user,
        uploads=[file],
    )
    return redirect(job)
