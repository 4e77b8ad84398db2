"""Why a taxon gets its prediction, for those who may know."""

from dataclasses import asdict
from typing import Any

from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from accounts.access import Viewer
from occurrences.models import Taxon
from occurrences.ranges.selectors import is_due, ranges_for
from threats.models import DuePrediction, Prediction, ThreatVersion

REASONS_GIVEN = 5
# A share of probability that would show as no points at all.
TOO_SMALL = 0.005
PLAIN_WORDS = {
    "eoo_km2": gettext_lazy("Area within its outermost records (EOO), in km²"),
    "aoo_km2": gettext_lazy("Area that it is known to occupy (AOO), in km²"),
    "locations": gettext_lazy("Separate 10 km locations"),
    "records": gettext_lazy("Verified records"),
    "greatest_distance_km": gettext_lazy("Distance between its farthest records, in km"),
    "latitude_span": gettext_lazy("Degrees of latitude that it spans"),
    "longitude_span": gettext_lazy("Degrees of longitude that it spans"),
}


def is_waiting(taxon: Taxon) -> bool:
    return is_due(taxon) or DuePrediction.objects.filter(taxon_id=taxon.pk).exists()


def explanation_for(
    viewer: Viewer, version: ThreatVersion | None, taxon: Taxon
) -> dict[str, Any] | None:
    """Return it only to a viewer who gets the whole range: its values can give a place away."""
    whole = ranges_for(viewer).filter(taxon=taxon, withheld=0).first()
    # Until it catches up, a prediction may rest on a hidden report that the range has dropped.
    if not whole or (whole.public and is_waiting(taxon)):
        return None
    stored = Prediction.objects.filter(version=version, taxon=taxon, predictors__isnull=False)
    if not (version and (prediction := stored.first())):
        return None
    return prediction.explanation or _work_out(version, prediction)


def reasons(explanation: dict[str, Any]) -> list[str]:
    """Say in plain words what moves the probability most."""
    leading = explanation["contributions"][:REASONS_GIVEN]
    return [_reason(item) for item in leading if abs(item["contribution"]) >= TOO_SMALL]


def explanation_picture(explanation: dict[str, Any]) -> bytes:
    from fieldfare.threat.explanation import Explanation
    from fieldfare.threat.plots import explanation_chart

    names = [item["predictor"] for item in explanation["contributions"]]
    return explanation_chart(Explanation(**explanation), with_values=names)


def _work_out(version: ThreatVersion, prediction: Prediction) -> dict[str, Any]:
    import pandas as pd

    from fieldfare.threat.explanation import explain
    from threats.predicting import fitted_model

    model = fitted_model(version.folder)
    row = pd.DataFrame([prediction.predictors]).astype(dict.fromkeys(model.columns.measures, float))
    explanation = asdict(explain(model, row, 0))
    Prediction.objects.filter(pk=prediction.pk).update(explanation=explanation)
    return explanation


def _reason(item: dict[str, Any]) -> str:
    value = item["value"]
    if value is None:
        value = _("unknown")
    elif not isinstance(value, str):
        value = f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    points = round(100 * abs(item["contribution"])) or 1
    if item["contribution"] > 0:
        text = ngettext(
            "%(label)s: %(value)s. That raises the probability by %(points)s point.",
            "%(label)s: %(value)s. That raises the probability by %(points)s points.",
            points,
        )
    else:
        text = ngettext(
            "%(label)s: %(value)s. That lowers the probability by %(points)s point.",
            "%(label)s: %(value)s. That lowers the probability by %(points)s points.",
            points,
        )
    label = PLAIN_WORDS.get(item["predictor"]) or capfirst(item["label"])
    return text % {"label": label, "value": value, "points": points}
