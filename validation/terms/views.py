from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from accounts.access import for_managers
from fieldfare.field_test.criteria import Criteria
from models_app.models import ModelVersion
from models_app.models.terms import Terms
from models_app.versions import current_versions
from occurrences.forms.fields import TaxonField
from occurrences.models import StudyArea, Taxon
from validation.accuracy import accuracy_reports
from validation.terms.services import VALUES, terms_of, terms_set, under_todays_terms


class TermsForm(forms.ModelForm):
    taxon = TaxonField(
        Taxon.objects.all(), label=_("For"), required=False, empty_label=_("The whole area")
    )

    class Meta:
        model = Terms
        fields = ["taxon", *VALUES]
        help_texts = {
            "target": _("The share of sites that a map must catch, such as 0.85."),
            "alpha": _("How often a verdict may be wrong, such as 0.05."),
            "max_error_m": _("A report with a larger GPS error neither trains nor tests a map."),
        }


@for_managers
def terms(request: HttpRequest, pk: int) -> HttpResponse:
    area = get_object_or_404(StudyArea, pk=pk)
    rows, wanted = terms_of(area), request.GET.get("taxon", "")
    shown = next((row for row in rows if str(row.taxon_id or "") == wanted), None)
    form = TermsForm(request.POST or None, initial=forms.model_to_dict(shown) if shown else None)
    if form.is_valid():
        terms_set(area=area, **form.cleaned_data)
        messages.success(request, _("Saved. New versions are made under these terms."))
        return redirect("area_terms", pk)
    context = {"area": area, "form": form, "rows": rows, "defaults": Criteria()}
    return render(request, "validation/terms.html", context)


@for_managers
def area_today(request: HttpRequest, pk: int) -> HttpResponse:
    area = get_object_or_404(StudyArea, pk=pk)
    return _today(request, area, list(current_versions(area)))


@for_managers
def version_today(request: HttpRequest, pk: int) -> HttpResponse:
    version = get_object_or_404(ModelVersion, pk=pk)
    return _today(request, version.area, [version])


def _today(request: HttpRequest, area: StudyArea, versions: list[ModelVersion]) -> HttpResponse:
    reports = accuracy_reports(versions)
    today = under_todays_terms(area, reports)
    pairs = [(report, today[report.pk]) for report in reports if report.pk in today]
    return render(request, "validation/today.html", {"pairs": pairs})
