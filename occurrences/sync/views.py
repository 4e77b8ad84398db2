from typing import Any

from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts.access import SignedInRequest, for_managers
from fieldfare.errors import InputError
from occurrences.models import ImportRun, StudyArea, Sync
from occurrences.sync.forms import NewSyncForm, SyncForm
from occurrences.sync.services import sync_remove, sync_set, sync_start

IMPORTS_LISTED = 10


def _saved(request: SignedInRequest, form: SyncForm, **which: Any) -> Sync | None:
    if form.is_valid():
        try:
            return sync_set(**form.cleaned_data, **which, user=request.user)
        except InputError as error:
            form.add_error("taxa", str(error))
    return None


@for_managers
def sync_list(request: SignedInRequest) -> HttpResponse:
    form = NewSyncForm(request.POST or None)
    if sync := _saved(request, form):
        return redirect(sync)
    syncs = Sync.objects.select_related("area").defer("bookmarks", "area__boundary")
    context = {
        "form": form,
        "syncs": syncs.annotate(species=Count("taxa")).order_by("area__name", "service"),
        "has_area": StudyArea.objects.exists(),
    }
    return render(request, "occurrences/import_syncs.html", context)


@for_managers
def sync_detail(request: SignedInRequest, pk: int) -> HttpResponse:
    sync = get_object_or_404(Sync.objects.select_related("area"), pk=pk)
    names = "\n".join(sync.taxa.values_list("name", flat=True))
    form = SyncForm(request.POST or None, initial={"taxa": names, "daily": sync.daily})
    form.fields["taxa"].required = True
    if _saved(request, form, area=sync.area, service=sync.service):
        return redirect(sync)
    runs = ImportRun.objects.filter(sync=sync).order_by("-pk")[:IMPORTS_LISTED]
    context = {"sync": sync, "form": form, "runs": runs}
    return render(request, "occurrences/import_sync.html", context)


@for_managers
@require_POST
def sync_run_now(request: SignedInRequest, pk: int) -> HttpResponse:
    return redirect(sync_start(sync=get_object_or_404(Sync, pk=pk), user=request.user))


@for_managers
@require_POST
def sync_delete(request: HttpRequest, pk: int) -> HttpResponse:
    sync_remove(get_object_or_404(Sync, pk=pk))
    return redirect("syncs")
