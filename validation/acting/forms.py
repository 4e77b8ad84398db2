from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from fieldfare.surveys.design import LARGEST_SEED, MOST_SITES, Design
from models_app.layers.services import layers_in_use
from models_app.models import Kind, ModelVersion
from models_app.versions import current_versions
from occurrences.models import StudyArea


class MapField(forms.ModelChoiceField):
    def label_from_instance(self, version: ModelVersion) -> str:
        return version.taxon.label


class PlanForm(forms.Form):
    version = MapField(None, label=_("Species"), empty_label=None)
    sites = forms.IntegerField(
        label=_("Number of sites"), min_value=1, max_value=MOST_SITES, initial=Design.sites
    )
    random_share = forms.FloatField(
        label=_("Share at random"),
        min_value=0,
        max_value=1,
        initial=Design.random_share,
        help_text=_("From 0 to 1. Only finds at random sites can test the map."),
    )
    access: forms.ModelChoiceField = forms.ModelChoiceField(
        None,
        label=_("Access layer"),
        required=False,
        empty_label=_("None: anywhere is reachable"),
        help_text=_("For example the distance to a road, or the slope."),
    )
    limit = forms.FloatField(
        label=_("Limit"), required=False, help_text=_("Sites lie where the layer is at most this.")
    )
    at_least = forms.BooleanField(label=_("Take the limit as a minimum instead"), required=False)
    seed = forms.IntegerField(
        label=_("Seed"),
        min_value=0,
        max_value=LARGEST_SEED,
        initial=Design.seed,
        help_text=_("Another number gives other sites."),
    )

    def __init__(self, area: StudyArea, *arguments: Any) -> None:
        super().__init__(*arguments)
        fields: dict[str, Any] = self.fields
        fields["version"].queryset = current_versions(area).filter(kind=Kind.SUITABILITY)
        fields["access"].queryset = layers_in_use(area)
