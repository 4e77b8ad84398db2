"""How each raster of an analysis is named, explained and coloured, and the regression's chart."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from django.utils.translation import gettext as _

from fieldfare.plots.base import data_uri, legend_below, render
from fieldfare.rasters.legends import LEGENDS, Legend
from models_app.models import Analysis

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MARKERS = "os^Dv<>"


@dataclass(frozen=True)
class Picture:
    title: str
    meaning: str
    legend: Legend
    style: str
    value_range: tuple[float, float] | None = None


def pictures(analysis: Analysis) -> dict[str, Picture]:
    """Return a picture for each of the analysis's rasters, with the main one first."""
    figures = analysis.figures
    every = {
        "change": _classes(
            "change", _("Gain and loss"), _("How suitable habitat changes under the scenario.")
        ),
        "suitable": _classes(
            "suitable", _("Habitat"), _("Cells that pass the version's own rule and thresholds.")
        ),
        "suitability": _ramp(_("Suitability"), _("The members' mean score."), 0, 1),
        "difference": _ramp(
            _("Change in suitability"), _("The scenario's score less today's."), -0.5, 0.5
        ),
        "votes": _ramp(
            _("Votes"), _("How many members say suitable."), 0, figures.get("members", 1)
        ),
        "novel_layer": _novel_layer(figures.get("novelty", figures)),
        "mess": _ramp(
            _("Similarity (MESS)"),
            _("100 is typical of the training data. Below 0, a layer is outside their range."),
            -100,
            100,
        ),
        "consensus": _classes(
            "consensus",
            _("Members that say suitable"),
            _("A search tells most where some members say suitable and others do not."),
        ),
        "disagreement": _ramp(
            _("Spread of scores"),
            _("The standard deviation of the members' scores."),
            0,
            max(round(figures.get("highest", 0), 2), 0.01),
        ),
        "richness": _ramp(
            _("Richness"),
            _("How many taxa find each cell suitable. Fewer may really live there."),
            0,
            max(figures.get("highest", 0), 1),
        ),
        "agreement": _classes(
            "agreement",
            _("Where they agree"),
            _("Neighbourhoods that match, or differ, more than when the maps are moved at random."),
        ),
        "lee": _ramp(
            _("Local Lee's L"), _("Above 0, the maps lie on the same side of their means."), -3, 3
        ),
        "plain_agreement": _classes(
            "agreement",
            _("Plain permutation test"),
            _("For comparison with published work. It marks much of any two smooth maps."),
        ),
    }
    if "predicted" in analysis.rasters:
        meaning = _("How many of the maps have a value in each cell.")
        every["predicted"] = _ramp(_("Taxa predicted"), meaning, 0, len(figures["taxa"]))
    return {name: picture for name, picture in every.items() if name in analysis.rasters}


def _classes(style: str, title: str, meaning: str) -> Picture:
    return Picture(title, meaning, LEGENDS[style], style)


def _ramp(title: str, meaning: str, low: float, high: float) -> Picture:
    style = "diverging" if low < 0 else "layer"
    legend = replace(LEGENDS[style], labels=(f"{low:g}", f"{high:g}"))
    return Picture(title, meaning, legend, style, (low, high))


def _novel_layer(novelty: dict) -> Picture:
    every = LEGENDS["novel_layer"]
    labels = [*every.labels, *novelty.get("layers", ())]
    codes = [0, *(code for code, cells in enumerate(novelty.get("caused", ()), 1) if cells)]
    legend = Legend("", tuple(every.colours[c] for c in codes), tuple(labels[c] for c in codes))
    meaning = _("The layer that is furthest outside its training range, or has a new class.")
    return Picture(_("Novel conditions"), meaning, legend, "novel_layer")


def performance_chart(analysis: Analysis) -> str:
    """Return the `src` of a chart of AUC against records, by group."""
    points = analysis.figures["points"]
    groups = sorted({point["group"] for point in points})

    def draw(axes: Axes) -> None:
        for index, group in enumerate(groups):
            own = [(p["records"], p["auc"]) for p in points if p["group"] == group]
            marker = MARKERS[index % len(MARKERS)]
            axes.plot(*zip(*own, strict=True), marker=marker, linestyle="", label=group[:24])
        axes.set(xlabel=_("Presence cells"), ylabel=_("Held-out AUC"))
        if 1 < len(groups) <= len(MARKERS):
            legend_below(axes)

    return data_uri(render(draw))
