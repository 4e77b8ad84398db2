from django import forms
from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from accounts.access import SignedInRequest, for_managers
from models_app.layers.forms import ManyFilesField
from models_app.models import Kind, ModelVersion
from occurrences.forms.fields import DateInput, TaxonField, crs_field
from occurrences.models import StudyArea, Taxon
from validation.trials.jobs import importing_start, picking_start


class MapForm(forms.Form):
    rasters = ManyFilesField(
        label=_("The map"),
        help_text=_("One GeoTIFF, or an ASCII grid with its .prj, or a zip of those."),
    )
    taxon = TaxonField(Taxon.objects.all(), label=_("Species"))
    kind = forms.ChoiceField(label=_("It shows"), choices=Kind.choices)
    threshold = forms.FloatField(
        label=_("Lowest suitable value"), help_text=_("Use 1 for a map of ones and zeros.")
    )
    until = forms.DateField(
        label=_("It was trained on reports up to"),
        widget=DateInput,
        help_text=_("Only later reports test it."),
    )
    crs = crs_field()


class RuleForm(forms.Form):
    rule = forms.CharField(max_length=40)


@for_managers
def import_map(request: SignedInRequest, pk: int) -> HttpResponse:
    area = get_object_or_404(StudyArea, pk=pk)
    form = MapForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        files = form.cleaned_data.pop("rasters")
        job = importing_start(area=area, files=files, user=request.user, **form.cleaned_data)
        return redirect(job)
    return render(request, "validation/import_map.html", {"area": area, "form": form})


@for_managers
@require_POST
def pick_rule(request: SignedInRequest, pk: int) -> HttpResponse:
    version, form = get_object_or_404(ModelVersion, pk=pk), RuleForm(request.POST)
    if not form.is_valid():
        raise BadRequest(form.errors.as_text())
    return redirect(picking_start(version=version, user=request.user, **form.cleaned_data))
