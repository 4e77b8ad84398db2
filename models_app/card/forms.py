from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from fieldfare.diagnostics.comparison import latest_comparison
from fieldfare.diagnostics.stored import StoredModel
from fieldfare.suitability.single_model import LEARNERS
from models_app.forms import Ticks


class ComparisonForm(forms.Form):
    layers = forms.MultipleChoiceField(
        label=_("Add a set of layers"),
        required=False,
        widget=Ticks,
        help_text=_("Each layer is also fitted alone."),
    )
    earlier = forms.MultipleChoiceField(label=_("Keep these sets"), required=False, widget=Ticks)
    learner = forms.ChoiceField(
        label=_("Model"), choices=[(name, recipe.label) for name, recipe in LEARNERS.items()]
    )
    folds = forms.ChoiceField(
        label=_("Test on"),
        choices=[("random", _("Random folds")), ("spatial", _("Spatial blocks"))],
    )

    def __init__(self, data: Any, *, model: StoredModel) -> None:
        latest = latest_comparison(model) or {"learner": "maxent", "folds": "random", "sets": []}
        self._sets = {" + ".join(layers): layers for layers in latest["sets"]}
        super().__init__(data, initial=latest | {"earlier": list(self._sets)})
        fields: dict[str, Any] = self.fields
        fields["layers"].choices = [(layer["name"],) * 2 for layer in model.summary["layers"]]
        fields["earlier"].choices = [(label, label) for label in self._sets]
        if not self._sets:
            del fields["earlier"]

    def choices(self) -> dict[str, Any]:
        chosen = self.cleaned_data
        return {
            "sets": [*(self._sets[label] for label in chosen.get("earlier", ())), chosen["layers"]],
            "learner": chosen["learner"],
            "spatial": chosen["folds"] == "spatial",
        }
