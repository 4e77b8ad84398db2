"""Stored versions against the assessments that were published after them."""

from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from fieldfare.field_test.criteria import Criteria, Verdict
from occurrences.models import Taxon
from threats.models import Prediction, ThreatVersion
from validation.models import AccuracyReport

EXCLUSIONS = {
    "no_label": gettext_lazy("Data Deficient, not evaluated or extinct"),
    "before_cutoff": gettext_lazy("not later than the cut-off"),
    "trained": gettext_lazy("reassessments of taxa that trained it"),
    "not_covered": gettext_lazy("taxa that it does not cover"),
}


class FieldTest:
    """A map's figures and verdict, in words about taxa."""

    def __init__(self, version: ThreatVersion, figures: dict[str, Any]) -> None:
        self.version, self.figures = version, figures
        as_for_a_map = AccuracyReport(figures=figures)
        self.falls_short = as_for_a_map.falls_short
        self.is_significantly_low = as_for_a_map.is_significantly_low
        is_early = figures["verdict"] == Verdict.TOO_FEW
        self.verdict_label = _("Too few assessments") if is_early else as_for_a_map.verdict_label
        self.exclusions = [(EXCLUSIONS[why], count) for why, count in figures["excluded"].items()]

    @property
    def sentence(self) -> str:
        low, high = self.figures["interval"] or (0, 1)
        return self._pattern().format(**self.figures, low=low, high=high)

    def as_json(self) -> dict[str, Any]:
        return self.figures | {"sentence": self.sentence}

    def _pattern(self) -> str:
        verdict = self.figures["verdict"]
        if verdict == Verdict.SUPPORTED:
            return _("It is right for at least {low:.0%} of taxa and beats chance: keep using it.")
        if verdict == Verdict.BELOW_TARGET:
            return _("It is right for at most {high:.0%}, short of {target:.0%}: retrain it.")
        if self.falls_short:
            return _("It is right for only {rate:.0%} of later assessments so far: retrain it.")
        if verdict == Verdict.TOO_FEW:
            return _(
                "It is too early to judge: import later assessments of {sites_needed:,} more taxa."
            )
        if self.figures["rate"] <= self.figures["chance"]:
            return _("Giving every taxon the commoner class would do as well: retrain it.")
        return _("It is right for {rate:.0%}, but may yet miss the target: use it with care.")


def field_tests(versions: Sequence[ThreatVersion]) -> list[FieldTest]:
    from fieldfare.threat.field_test import field_test
    from occurrences.bulk import copy_out
    from threats.matching import labels_until

    labels, tests = labels_until().set_index("taxon_id"), []
    merged = dict(Taxon.with_merged.exclude(merged_into=None).values_list("pk", "merged_into"))
    assessed = Prediction.objects.filter(version__in=versions, taxon__assessments__reason="")
    columns = {"version_id": int, "taxon_id": int, "threatened": bool}
    calls = copy_out(assessed, columns).set_index("taxon_id")
    for version in versions:
        figures = field_test(
            calls.loc[calls["version_id"] == version.number, "threatened"],
            labels,
            cutoff=version.cutoff,
            trained={merged.get(pk, pk) for pk in version.trained_on},
            criteria=Criteria(target=version.recipe["target"]),
        )
        tests.append(FieldTest(version, figures))
    return tests
