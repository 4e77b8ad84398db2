from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from fieldfare.cleaning.levels import LEVELS
from fieldfare.threat.settings import LEARNED, METHODS, RANGES, STUDIES, YEARS
from models_app.forms import Ticks
from models_app.layers.forms import LayersForm, NamesField
from threats.models import Reason
from threats.recipe import TARGETS, Recipe
from threats.richness import SIZES


def _whole_number(name: str, label: Any) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=RANGES[name][0], max_value=RANGES[name][1])


class ImportForm(forms.Form):
    file = forms.FileField(
        label=_("File of assessments"),
        help_text=_(
            "A Red List download, or any table with names and categories. "
            "Criteria and years are read if it has them."
        ),
    )
    scope = forms.CharField(
        label=_("Scope"),
        required=False,
        empty_value=None,
        max_length=100,
        help_text=_("Only for a file that mixes scopes, such as Europe. Default: Global."),
    )


class AssessmentSearch(forms.Form):
    search = forms.CharField(label=_("Name"), required=False, max_length=100)
    reason = forms.ChoiceField(
        label=_("Match"),
        required=False,
        choices=[("", _("Any")), ("standing", _("Matched")), *Reason.choices],
    )


class AssignForm(forms.Form):
    taxon = forms.CharField(
        label=_("The taxon that was assessed"),
        required=False,
        max_length=300,
        help_text=_("Its name on this site. Leave it empty to match by name again."),
    )


class WorldLayersForm(LayersForm):
    mosaic = only = None  # type: ignore[assignment]
    continuous = NamesField(
        label=_("Layers that hold continuous amounts"),
        required=False,
        help_text=_("Only needed for those that look like classes, or replace a layer of classes."),
    )


class TrainingForm(forms.Form):
    until = forms.IntegerField(
        label=_("Train on assessments published up to the year"),
        min_value=YEARS[0],
        max_value=YEARS[1],
        help_text=_("Later ones test the model. Leave it empty to train on all so far."),
    )
    area_layers = forms.BooleanField(label=_("Use the study areas' layers too"))
    studies = forms.MultipleChoiceField(
        label=_("Further evaluations"),
        choices=[(name, title) for name, (title, _variant) in STUDIES.items()],
        widget=Ticks,
        help_text=_("Each takes about as long again, and cleaning levels up to three times that."),
    )
    method = forms.ChoiceField(
        label=_("Method that predicts"),
        choices=[(name, METHODS[name]) for name in LEARNED],
        help_text=_("All of them are evaluated."),
    )
    clean = forms.ChoiceField(  # type: ignore[assignment]
        label=_("Cleaning level"), choices=[("", _("None")), *zip(LEVELS, LEVELS, strict=True)]
    )
    features = forms.ChoiceField(
        label=_("Predictors"), choices=[("all", _("All")), ("paper", _("Those of Walker et al."))]
    )
    threshold = forms.ChoiceField(
        label=_("Threatened from a probability of"),
        choices=[("balanced", _("The threatened share")), ("half", _("A half"))],
    )
    missing = forms.ChoiceField(
        label=_("A taxon that lacks a predictor"),
        choices=[("impute", _("Gets the median")), ("leave_out", _("Is not covered"))],
    )
    downsample = forms.BooleanField(label=_("Train on as many taxa of one class as of the other"))
    target = forms.FloatField(
        label=_("Share of later assessments to get right"),
        min_value=TARGETS[0],
        max_value=TARGETS[1],
    )
    repeats = _whole_number("repeats", _("Repeats of the cross-validation"))
    folds = _whole_number("folds", _("Folds"))
    bootstraps = _whole_number("bootstraps", _("Resamples for the two rules"))
    seed = _whole_number("seed", _("Random seed"))

    USUAL = ("until", "area_layers", "studies")

    def __init__(self, data: Any) -> None:
        super().__init__(data, initial=Recipe().as_json())
        for field in self.fields.values():
            field.required = False

    def chosen(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if value != ""}


class RichnessForm(forms.Form):
    size = forms.TypedChoiceField(
        choices=[(f"{size:g}", size) for size in SIZES],
        coerce=float,
        required=False,
        empty_value=None,
    )
