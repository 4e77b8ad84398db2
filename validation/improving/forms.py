from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from fieldfare.errors import InputError
from fieldfare.suitability.settings import Settings
from models_app.models import Kind
from occurrences.forms.fields import TaxonField
from occurrences.models import Taxon
from validation.models.retraining import POLICY_FIELDS, RetrainingPolicy, require_years


class PolicyForm(forms.ModelForm):
    class Meta:
        model = RetrainingPolicy
        fields = POLICY_FIELDS
        help_texts = {
            "every_months": _("12 is once a season. Leave it empty for no schedule."),
            "new_reports": _(
                "Those that count in the map's test. Leave it empty to turn this off."
            ),
            "promote": _(
                "Only on reports that arrive after it is made, and only if it catches more "
                "when cut down to the same area."
            ),
            "largest_percent": _("A candidate that grows beyond this waits for you."),
        }


class BacktestForm(forms.Form):
    first_year = forms.IntegerField(label=_("Train the first map to the end of"))
    last_year = forms.IntegerField(
        label=_("Retrain each year until the end of"),
        help_text=_("Each map is tested on the year that follows it."),
    )
    taxon = TaxonField(
        Taxon.objects.all(),
        label=_("Species"),
        required=False,
        empty_label=_("All with enough reports"),
    )
    kind = forms.ChoiceField(label=_("Kind of map"), choices=Kind.choices)
    rule = forms.CharField(
        label=_("Rule"),
        required=False,
        empty_value=None,
        help_text=_("Such as votes:1 or sensitivity:0.9. Leave it empty for a candidate's rule."),
    )
    folds = forms.IntegerField(
        label=_("Folds"), required=False, help_text=_("Fewer than the usual 10 are quicker.")
    )

    def clean(self) -> None:
        if not self.errors:
            try:
                require_backtest(self.cleaned_data)
            except InputError as error:
                raise forms.ValidationError(str(error)) from None


def require_backtest(given: dict[str, Any]) -> None:
    """Refuse now what would otherwise fail in a job."""
    require_years(given["first_year"], given["last_year"], today=timezone.localdate())
    Settings(**{name: given[name] for name in ("rule", "folds") if given[name] is not None})
