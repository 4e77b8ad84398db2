"""The manager's pages about review."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from accounts.access import SignedInRequest, for_managers
from accounts.models import User
from occurrences.forms.review import PolicyForm, ScopeForm
from occurrences.models.review import ReviewPolicy
from occurrences.reviewing.backlog import active_experts, review_backlog
from occurrences.scopes import scope_set

TAXA_PER_PAGE = 50


@for_managers
def backlog(request: SignedInRequest) -> HttpResponse:
    form = PolicyForm(_posted(request), instance=ReviewPolicy.current())
    if form.is_valid():
        form.save()
        messages.success(request, _("Saved. Decisions made already stay as they are."))
        return redirect("review_backlog")
    rows = review_backlog()
    context = {
        "form": form,
        "page": Paginator(rows, TAXA_PER_PAGE).get_page(request.GET.get("page")),
        "waiting": sum(row["waiting"] for row in rows),
        "experts": active_experts(),
    }
    return render(request, "occurrences/review_backlog.html", context)


@for_managers
def scope(request: SignedInRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(User, pk=pk)
    initial = {}
    if hasattr(person, "scope"):
        initial = {
            "taxa": "\n".join(map(str, person.scope.taxa.all())),
            "groups": person.scope.groups,
            "regions": list(person.scope.regions.values_list("pk", flat=True)),
        }
    form = ScopeForm(_posted(request), initial=initial)
    if form.is_valid():
        scope_set(expert=person, **form.cleaned_data)
        messages.success(request, _("Saved the scope of %(person)s.") % {"person": person})
        return redirect("review_backlog")
    return render(request, "occurrences/review_scope.html", {"form": form, "person": person})


def _posted(request: SignedInRequest) -> QueryDict | None:
    """A form with nothing ticked posts no fields, and must still be saved."""
    return request.POST if request.method == "POST" else None
