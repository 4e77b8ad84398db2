from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from django import forms
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from fieldfare.cleaning.levels import LEVELS
from fieldfare.errors import InputError
from fieldfare.suitability.rule import MAX_VOTES
from fieldfare.suitability.settings import Settings
from models_app.models import Kind, Layer, ModelVersion
from occurrences.forms.fields import DateInput
from occurrences.frames import observations_in, taxa_reported
from occurrences.models import StudyArea, Taxon

# The settings that read `word:share`, which the form splits into a choice and a percentage.
_WITH_SHARE = ("rule", "threshold")
_SHARE_WORDS = ("sensitivity", "smallest")
_USUAL_PERCENT = 90


class Ticks(forms.CheckboxSelectMultiple):
    template_name = "models_app/ticks.html"


class TaxaField(forms.ModelMultipleChoiceField):
    def label_from_instance(self, taxon: Any) -> str:
        return taxon.label


class TrainingForm(forms.Form):
    """Every field may be left empty, and then has its default. `like` fills them from a version."""

    taxon = TaxaField(
        Taxon.objects.none(),
        label=_("Species"),
        widget=Ticks,
        help_text=_("Tick none to train all that are reported here."),
    )
    kind = forms.ChoiceField(
        label=_("Kind of map"),
        choices=Kind.choices,
        help_text=_(
            "A risk map shows where a species does harm. Only reports of harm train and test it."
        ),
    )
    until = forms.DateField(
        label=_("Train on reports up to"),
        widget=DateInput,
        help_text=_("Later reports test the map. Leave it empty to train on all so far."),
    )
    rule = forms.ChoiceField(
        label=_("A cell is suitable, or at risk, when"),
        choices=[
            ("votes:1", _("any one model says so")),
            *(
                (f"votes:{votes}", format_lazy(_("{votes} models say so"), votes=votes))
                for votes in range(2, MAX_VOTES + 1)
            ),
            ("sensitivity", _("it is in the best area that holds the share below")),
            ("smallest", _("as that, or by one vote if that takes less area")),
        ],
    )
    rule_percent = forms.FloatField(
        label=_("Share of reports to hold (%)"),
        min_value=1,
        max_value=100,
        help_text=_("Only for the last two rules."),
    )

    recipe = forms.ChoiceField(
        label=_("Models"),
        choices=[("default", _("Recommended")), ("paper", _("The five of Jorgensen and Renz"))],
    )
    tune = forms.BooleanField(label=_("Tune each model inside the folds, which takes longer"))
    threshold = forms.ChoiceField(
        label=_("Each model's threshold"),
        choices=[
            ("max_tss", _("Highest sensitivity + specificity")),
            ("equal", _("Equal sensitivity and specificity")),
            ("tenth_percentile", _("10th percentile of presences")),
            ("sensitivity", _("The target sensitivity below")),
        ],
    )
    threshold_percent = forms.FloatField(
        label=_("Target sensitivity (%)"), min_value=1, max_value=100
    )
    background = forms.ChoiceField(
        label=_("Set the reports against"),
        choices=[
            ("auto", _("the best that the data allow")),
            ("target_group", _("where the species' group was reported")),
            ("random", _("random cells")),
            ("bias_layer", _("cells drawn by the layer of effort below")),
            ("absences", _("searches that found nothing")),
        ],
    )
    bias_layer = forms.ChoiceField(label=_("Layer of effort"))
    background_cells = forms.IntegerField(label=_("Most background cells"))
    thinning_m = forms.FloatField(
        label=_("Keep reports apart by (metres)"), help_text=_("0 keeps every cell with a report.")
    )
    cleaning = forms.ChoiceField(
        label=_("Cleaning level"),
        choices=[("", _("None")), *((level, level) for level in LEVELS)],
        help_text=_(
            "1 keeps every kind of record, 2 only specimens, 3 no duplicates, and 4 both. "
            "A to D check places ever more strictly."
        ),
    )
    correlation_limit = forms.FloatField(
        label=_("Correlation limit"), help_text=_("Above it, only one of two layers stays.")
    )
    folds = forms.IntegerField(label=_("Random folds"))
    spatial_folds = forms.IntegerField(label=_("Spatial folds"))
    overfitting_limit = forms.FloatField(
        label=_("Overfitting limit"),
        help_text=_("A model is simplified if its AUC falls by this much on held-out cells."),
    )
    seed = forms.IntegerField(label=_("Random seed"))

    pinned = forms.MultipleChoiceField(
        label=_("Pin"), widget=Ticks, help_text=_("These stay, whatever they correlate with.")
    )
    dropped = forms.MultipleChoiceField(
        label=_("Drop"), widget=Ticks, help_text=_("No model uses these.")
    )

    USUAL = ("taxon", "kind", "until", "rule", "rule_percent")
    SCREEN = ("pinned", "dropped", "correlation_limit")

    def __init__(
        self, data: Any, *, area: StudyArea, layers: Sequence[Layer], like: ModelVersion | None
    ) -> None:
        super().__init__(data, initial=_initial(like))
        fields: dict[str, Any] = self.fields
        for field in fields.values():
            field.required = False
        offered = taxa_reported(observations_in(area)) | set(self.initial.get("taxon", ()))
        fields["taxon"].queryset = Taxon.objects.filter(pk__in=offered).order_by("name")
        names = [(layer.name, layer.name) for layer in layers]
        fields["pinned"].choices = fields["dropped"].choices = names
        fields["bias_layer"].choices = [("", _("None")), *names]

    def groups(self) -> dict[str, list[forms.BoundField]]:
        rare = [name for name in self.fields if name not in (*self.USUAL, *self.SCREEN)]
        groups = {"usual": self.USUAL, "screen": self.SCREEN, "rare": rare}
        return {group: [self[name] for name in names] for group, names in groups.items()}

    def clean(self) -> None:
        given = {key: value for key, value in self.cleaned_data.items() if value not in (None, "")}
        for name in _WITH_SHARE:
            if given.get(name) in _SHARE_WORDS:
                given[name] += f":{given.get(f'{name}_percent', _USUAL_PERCENT) / 100:g}"
        if given.get("bias_layer") and given.get("background", "auto") == "auto":
            given["background"] = "bias_layer"
        try:
            self.settings = Settings(
                **{key: given[key] for key in asdict(Settings()) & given.keys()}
            )
        except InputError as error:
            raise forms.ValidationError(str(error)) from None

    def order(self) -> Mapping[str, Any]:
        """Return the arguments of `training_start`."""
        chosen = self.cleaned_data
        return {
            "taxa": list(chosen["taxon"]),
            "until": chosen["until"],
            "kind": chosen["kind"] or Kind.SUITABILITY,
            "clean": chosen["cleaning"],
            "settings": self.settings,
        }


def _initial(like: ModelVersion | None) -> dict[str, Any]:
    initial = asdict(Settings(**(like.settings if like else {})))
    for name in _WITH_SHARE:
        word, _colon, share = initial[name].partition(":")
        initial[f"{name}_percent"] = _USUAL_PERCENT
        if word in _SHARE_WORDS:
            initial |= {name: word, f"{name}_percent": f"{100 * float(share):g}"}
    if like is None:
        return initial
    # A cut-off would leave out the undated reports.
    has_undated = like.training_reports.filter(observation__last_day=None).exists()
    until = None if has_undated else like.cutoff
    same = {
        "taxon": [like.taxon.pk],
        "kind": like.kind,
        "until": until,
        "cleaning": like.clean_level,
    }
    return initial | same
