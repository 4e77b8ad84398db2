from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from accounts.access import SignedInRequest, for_managers
from occurrences.forms.imports import DraftForm, UploadForm
from occurrences.imports import drafts, labels, skipped
from occurrences.models import Finding, ImportDraft, ImportRun, Status

IMPORTS_PER_PAGE = 30


@for_managers
def imports(request: SignedInRequest) -> HttpResponse:
    form = UploadForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        start = drafts.draft_create if "preview" in request.POST else drafts.import_start
        upload = form.cleaned_data["file"]
        return redirect(start(upload=upload, options=form.options(), user=request.user))
    runs = Paginator(ImportRun.objects.order_by("-pk"), IMPORTS_PER_PAGE)
    context = {
        "form": form,
        "drafts": ImportDraft.objects.defer("preview").order_by("-pk"),
        "page": runs.get_page(request.GET.get("page")),
    }
    return render(request, "occurrences/imports.html", context)


@for_managers
def draft_detail(request: SignedInRequest, pk: int) -> HttpResponse:
    draft = get_object_or_404(ImportDraft.objects.select_related("job"), pk=pk)
    if request.headers.get("HX-Request"):
        return HttpResponse(status=204) if draft.is_busy else HttpResponseClientRefresh()
    form = DraftForm(request.POST or None, draft)
    if form.is_valid() and not draft.is_busy:
        drafts.draft_revise(draft=draft, options=form.options(), user=request.user)
        if "import" in request.POST:
            if draft.is_ready:
                return redirect(drafts.draft_import_start(draft=draft, user=request.user))
            messages.info(request, _("That changes how the file reads. Check it, then import."))
        return redirect(draft)
    preview = draft.preview
    context = {
        "draft": draft,
        "preview": preview,
        "form": form,
        "source": labels.SOURCES.get(preview.get("source")),
        "problems": [
            problem | {"label": labels.reason_label(problem["reason"])}
            for problem in preview.get("problems", ())
        ],
        "rows": [
            row
            | {
                "finding": Finding(row["finding"]).label,
                "status": Status(row["verification"]).label if row["verification"] else "",
            }
            for row in preview.get("first_rows", ())
        ],
    }
    return render(request, "occurrences/import_draft.html", context)


@for_managers
@require_POST
def draft_discard(request: HttpRequest, pk: int) -> HttpResponse:
    drafts.draft_discard(get_object_or_404(ImportDraft, pk=pk))
    return redirect("imports")


@for_managers
def draft_skipped(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    return skipped.draft_download(get_object_or_404(ImportDraft, pk=pk))


@for_managers
def run_detail(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(ImportRun.objects.select_related("started_by"), pk=pk)
    context = {
        "run": run,
        "source": labels.SOURCES.get(run.source),
        "reasons": [(labels.reason_label(reason), n) for reason, n in run.skipped.items()],
        "columns": sorted((labels.field_label(f), header) for f, header in run.columns.items()),
    }
    return render(request, "occurrences/import_run.html", context)


@for_managers
def run_skipped(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    return skipped.run_download(get_object_or_404(ImportRun, pk=pk))


@for_managers
@require_POST
def run_undo(request: SignedInRequest, pk: int) -> HttpResponse:
    return redirect(drafts.undo_start(run=get_object_or_404(ImportRun, pk=pk), user=request.user))
