from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from models_app.analysis.scenarios import LONGEST_NAME
from models_app.analysis.selectors import mapped_groups
from models_app.layers.forms import LayersForm, ManyFilesField
from models_app.models import AnalysisKind, ModelVersion, Scenario
from models_app.versions import live_versions
from occurrences.forms.fields import crs_field
from occurrences.models import StudyArea


class AreaForm(forms.Form):
    """A page of its own, for one kind of work on an area."""

    title: Any
    meaning: Any

    def __init__(self, *data: Any, area: StudyArea) -> None:
        super().__init__(*data)
        for name, choices in self.choices(area).items():
            self.fields[name].choices = choices  # type: ignore[attr-defined]

    def choices(self, area: StudyArea) -> dict[str, list[Any]]:
        return {}


class RichnessForm(AreaForm):
    title = _("Map richness")
    meaning = _("Stack the current habitat maps, to see which places suit the most taxa.")

    group = forms.ChoiceField(label=_("Group"), required=False)
    rare = forms.BooleanField(label=_("Only rare taxa, with under 30 cells"), required=False)

    def choices(self, area: StudyArea) -> dict[str, list[Any]]:
        return {"group": [("", _("All taxa")), *((name, name) for name in mapped_groups(area))]}


class ComparisonForm(AreaForm):
    title = _("Compare two maps")
    meaning = _("Find where two habitat or richness maps are high and low together, by Lee's L.")

    first = forms.ChoiceField(label=_("First map"))
    second = forms.ChoiceField(label=_("Second map"))
    cell_size = forms.FloatField(
        label=_("Average to cells of this size, in metres"),
        required=False,
        help_text=_("A whole multiple of the area's cell size. Default: the area's own cells."),
    )

    def choices(self, area: StudyArea) -> dict[str, list[Any]]:
        richness = area.analyses.filter(kind=AnalysisKind.RICHNESS).defer("figures")
        versions = live_versions().filter(area=area).select_related("taxon").defer("summary")
        maps = [
            ("", _("Choose a map")),
            *((each.pk, f"{each} ({each.created_at:%Y-%m-%d}, #{each.pk})") for each in richness),
            *((f"{v.taxon}:{v.number}", v) for v in versions.order_by("taxon__name", "number")),
        ]
        return {"first": maps, "second": maps}


class RegressionForm(AreaForm):
    title = _("Explain performance")
    meaning = _("See whether a map's accuracy follows its number of records, group or traits.")

    traits = forms.FileField(
        label=_("Table of traits"),
        required=False,
        help_text=_("Optional. CSV or Excel, with a column headed taxon and one for each trait."),
    )
    interactions = forms.BooleanField(label=_("Add each pair of traits"), required=False)


class ScenarioForm(AreaForm):
    title = _("Add a scenario")
    meaning = _("Upload a future climate. Then project any version onto it, from its own page.")

    name = forms.CharField(
        label=_("Name"), max_length=LONGEST_NAME, help_text=_("For example: 2050, RCP 4.5")
    )
    rasters = ManyFilesField(
        label=_("Raster files"),
        help_text=_("Name each after the layer that it replaces, and keep that layer's units."),
    )
    only = LayersForm.base_fields["only"]
    crs = crs_field()


AREA_FORMS: dict[str, type[AreaForm]] = {
    AnalysisKind.RICHNESS: RichnessForm,
    AnalysisKind.COMPARISON: ComparisonForm,
    AnalysisKind.REGRESSION: RegressionForm,
    "scenario": ScenarioForm,
}


class TransferForm(forms.Form):
    target = forms.ChoiceField(label=_("Project onto"))

    def __init__(self, *data: Any, version: ModelVersion) -> None:
        super().__init__(*data)
        others = StudyArea.objects.exclude(pk=version.area.pk).only("name")
        scenarios = Scenario.objects.select_related("area").defer("area__boundary")
        self.targets = {f"{s.area.pk}:{s.name}": (s.area, s.name) for s in scenarios}
        self.targets |= {str(area.pk): (area, "") for area in others}
        self.fields["target"].choices = [  # type: ignore[attr-defined]
            (key, f"{area}, {scenario}" if scenario else area.name)
            for key, (area, scenario) in self.targets.items()
        ]

    @property
    def arguments(self) -> dict[str, Any]:
        area, scenario = self.targets[self.cleaned_data["target"]]
        return {"onto": area, "scenario": scenario}
