"""How far a site has come on the way to its first accuracy report."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from models_app.forms import TrainingForm
from models_app.layers.services import layers_in_use
from models_app.models import Layer
from models_app.versions import current_versions
from occurrences.frames import observations_in
from occurrences.models import Finding, Observation, Status, StudyArea

SHARE_TO_TRAIN_ON = 0.75
STEPS = ("area", "layers", "records", "training", "report")


@dataclass
class FirstRun:
    """Read from what the site holds, so a step done by command counts too."""

    area: StudyArea | None

    @cached_property
    def layers(self) -> list[Layer]:
        return list(layers_in_use(self.area)) if self.area else []

    @property
    def reports(self) -> QuerySet[Observation]:
        return observations_in(self.area) if self.area else Observation.objects.none()

    @property
    def usable(self) -> QuerySet[Observation]:
        """The reports that can stand on either side of a cut-off."""
        dated = self.reports.filter(status=Status.VERIFIED, last_day__isnull=False)
        return dated.exclude(finding=Finding.NOT_FOUND)

    @cached_property
    def usable_count(self) -> int:
        return self.usable.count()

    @cached_property
    def maps(self) -> int:
        return current_versions(self.area).count() if self.area else 0

    @property
    def done(self) -> dict[str, bool]:
        reached = (self.area, self.layers, self.usable_count, self.maps, False)
        return dict(zip(STEPS, map(bool, reached), strict=True))

    @property
    def next_step(self) -> str:
        return "report" if self.maps else next(step for step in STEPS if not self.done[step])

    def later_than(self, cutoff: date) -> int:
        return self.usable.filter(first_day__gt=cutoff).count()

    def suggested_cutoff(self) -> date | None:
        """Return a day that keeps about a quarter of the reports for the test, if one does."""
        days = self.usable.order_by("last_day").values_list("last_day", flat=True)
        day = days[int((self.usable_count - 1) * SHARE_TO_TRAIN_ON)]
        return next(
            (d for d in (day, days.filter(last_day__lt=day).last()) if d and self.later_than(d)),
            None,
        )


def first_run() -> FirstRun:
    """Follow the newest area, since whoever drew one wrongly adds another."""
    return FirstRun(StudyArea.objects.order_by("pk").last())


class FirstTrainingForm(TrainingForm):
    """The Train form's species and cut-off, which must leave reports to test the maps."""

    def __init__(self, data: Any, *, run: FirstRun) -> None:
        super().__init__(data, area=run.area, layers=run.layers, like=None)  # type: ignore[arg-type]
        self.run = run
        self.initial["until"] = cutoff = run.suggested_cutoff()
        until = self.fields["until"]
        until.required = bool(cutoff)
        if cutoff:
            until.help_text = _(
                "The suggested day keeps the latest %(later)s of %(all)s reports out of training. "
                "They test the maps, as will each report to come."
            ) % {"later": f"{run.later_than(cutoff):,}", "all": f"{run.usable_count:,}"}
        else:
            until.help_text = _(
                "No day splits these reports. Leave it empty: those to come will test the maps."
            )

    def clean_until(self) -> date | None:
        until = self.cleaned_data["until"]
        if until and not self.run.later_than(until):
            raise forms.ValidationError(_("No report is later, so none could test the maps."))
        if until and not self.run.usable.filter(last_day__lte=until).exists():
            raise forms.ValidationError(_("No report is as early, so none could train the maps."))
        return until
