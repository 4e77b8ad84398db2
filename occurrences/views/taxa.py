"""Managers' pages for taxa."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.forms import Form, model_to_dict
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from accounts.access import SignedInRequest, for_managers
from fieldfare.errors import InputError
from occurrences.forms import taxa as forms
from occurrences.models.taxon import Checklist, Taxon, TaxonPhoto
from occurrences.taxa import taxa_matching, taxon_named
from occurrences.taxa.editing import taxon_save
from occurrences.taxa.grouping import group_dissolve, taxa_group
from occurrences.taxa.jobs import checklist_removal_start, list_load_start
from occurrences.taxa.merging import merge_target, taxa_merge
from occurrences.taxa.photos import taxon_photo_add, taxon_photo_remove
from occurrences.taxa.suggestions import names_suggested

TAXA_PER_PAGE = 50
FILTERS = {
    "": (gettext_lazy("All"), Q()),
    "provisional": (gettext_lazy("Provisional"), Q(provisional=True)),
    "sensitive": (gettext_lazy("Sensitive"), Q(sensitive=True)),
    "invasive": (gettext_lazy("Invasive"), Q(invasive=True)),
    "groups": (
        gettext_lazy("Modelling groups"),
        Q(pk__in=Taxon.members.through.objects.values("from_taxon")),
    ),
}


@contextmanager
def _errors_on(form: Form) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        form.add_error(None, str(error))


@for_managers
def taxa(request: SignedInRequest) -> HttpResponse:
    query, show = request.GET.get("q", ""), request.GET.get("show", "")
    found = taxa_matching(query, TAXA_PER_PAGE) if query else Taxon.objects.all()
    found = found.filter(FILTERS.get(show, FILTERS[""])[1])
    page = Paginator(found, TAXA_PER_PAGE).get_page(request.GET.get("page"))
    suggested = names_suggested([taxon.name for taxon in page if taxon.provisional])
    context = {
        "page": page,
        "rows": [(taxon, suggested.get(taxon.name)) for taxon in page],
        "filters": {key: label for key, (label, _condition) in FILTERS.items()},
        "query": query,
        "show": show,
    }
    return render(request, "occurrences/taxa/list.html", context)


@for_managers
def taxon_edit(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    taxon = get_object_or_404(Taxon, pk=pk) if pk else None
    initial = {}
    if taxon:
        initial = model_to_dict(taxon) | {"synonyms": "\n".join(map(str, taxon.synonyms.all()))}
    form = forms.TaxonForm(request.POST or None, initial=initial)
    if form.is_valid():
        with _errors_on(form):
            saved = taxon_save(taxon, **{f: form.cleaned_data[f] for f in form.changed_data})
            messages.success(request, _("%s is saved.") % saved)
            return redirect("taxon_edit", saved.pk)
    context: dict[str, object] = {"taxon": taxon, "form": form, "photo_form": forms.PhotoForm()}
    if taxon:
        merged = Taxon.with_merged.filter(merged_into=taxon)
        context["merged"] = merged.prefetch_related("versions")
    return render(request, "occurrences/taxa/edit.html", context)


@for_managers
@require_POST
def photo_add(request: SignedInRequest, pk: int) -> HttpResponse:
    taxon, form = get_object_or_404(Taxon, pk=pk), forms.PhotoForm(request.POST, request.FILES)
    if form.is_valid():
        with _errors_on(form):
            taxon_photo_add(taxon=taxon, **form.cleaned_data)
    for errors in form.errors.values():
        messages.error(request, str(errors[0]))
    return redirect("taxon_edit", pk)


@for_managers
@require_POST
def photo_remove(request: SignedInRequest, pk: int) -> HttpResponse:
    photo = get_object_or_404(TaxonPhoto, pk=pk)
    taxon_photo_remove(photo)
    return redirect("taxon_edit", photo.taxon_id)


@for_managers
def merge(request: SignedInRequest, pk: int) -> HttpResponse:
    """Show what a merge would do, and do it once it is confirmed."""
    taxon, target = get_object_or_404(Taxon, pk=pk), None
    form = forms.MergeForm(request.POST or request.GET or None)
    if form.is_valid():
        with _errors_on(form):
            if request.method == "POST":
                merged = taxa_merge(sources=[taxon], **form.cleaned_data)
                messages.success(request, _("The reports now count as %s.") % merged)
                return redirect("taxon_edit", merged.pk)
            target = merge_target(form.cleaned_data["into"])
    context = {"taxon": taxon, "form": form, "target": target}
    return render(request, "occurrences/taxa/merge.html", context)


@for_managers
def group(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    taxon, initial = get_object_or_404(Taxon, pk=pk) if pk else None, {}
    if taxon:
        members = [] if taxon.whole_genus else taxon.members.all()
        initial = {"name": taxon.name, "members": "\n".join(map(str, members))}
    form = forms.GroupForm(request.POST or None, initial=initial)
    form.fields["name"].disabled = bool(taxon)
    if form.is_valid():
        with _errors_on(form):
            if taxon and "dissolve" in request.POST:
                group_dissolve(taxon)
            else:
                members = [taxon_named(name) for name in form.cleaned_data["members"]]
                taxon = taxa_group(name=form.cleaned_data["name"], members=members)
            return redirect("taxon_edit", taxon.pk)
    return render(request, "occurrences/taxa/group.html", {"form": form, "taxon": taxon})


@for_managers
def load_list(request: SignedInRequest, kind: str) -> HttpResponse:
    form_class = forms.ChecklistForm if kind == "checklist" else forms.SensitiveListForm
    form = form_class(request.POST or None, request.FILES or None)
    if form.is_valid():
        return redirect(list_load_start(kind=kind, user=request.user, **form.cleaned_data))
    context = {"form": form, "checklists": Checklist.objects.all()}
    return render(request, f"occurrences/taxa/{kind}.html", context)


@for_managers
@require_POST
def checklist_remove(request: SignedInRequest, pk: int) -> HttpResponse:
    checklist = get_object_or_404(Checklist, pk=pk)
    return redirect(checklist_removal_start(checklist=checklist, user=request.user))
