"""The field test's pictures. Each function draws on axes from `fieldfare.plots.base.render`."""

import math
import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from fieldfare.field_test.criteria import Verdict
from fieldfare.plots.base import BAD, GOOD, INK, LINE, SOFT, legend_below

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Figures = dict[str, Any]
# Shapes differ as well as colours.
_MARKS = {
    Verdict.SUPPORTED: (GOOD, "o", "Supported"),
    Verdict.BELOW_TARGET: (BAD, "X", "Below target"),
    Verdict.INCONCLUSIVE: ("#9a7400", "D", "Not settled"),
    Verdict.TOO_FEW: (SOFT, ".", "Too few reports"),
}


def draw_verdicts(
    axes: Axes, names: Sequence[str], reports: Sequence[Figures], *, narrow: bool = False
) -> None:
    """Draw a row for each map: its rate by site and interval, its target and its suitable share."""
    rows = range(len(reports))
    axes.barh(rows, [r["suitable_share"] for r in reports], 0.6, color=LINE, label="Area marked")
    ends = [row - 0.5 for row in rows], [row + 0.5 for row in rows]
    axes.vlines([r["target"] for r in reports], *ends, color=INK, linewidth=1, label="Target")
    for verdict, (colour, marker, label) in _MARKS.items():
        shown = [(y, r) for y, r in enumerate(reports) if r["verdict"] == verdict and r["sites"]]
        if shown:
            heights = [y for y, _ in shown]
            lows, highs = zip(*(r["interval"] for _, r in shown), strict=True)
            axes.hlines(heights, lows, highs, color=colour, linewidth=2)
            rates = [r["site_rate"] for _, r in shown]
            axes.scatter(rates, heights, 36, colour, marker=marker, label=label, zorder=3)
    axes.set_yticks(rows, [textwrap.fill(n, 16 if narrow else 60, max_lines=2) for n in names])
    axes.set(xlim=(0, 1.02), ylim=(len(reports) - 0.5, -0.5), xlabel="Sites caught, with interval")
    axes.tick_params(axis="y", length=0, labelcolor=INK)
    axes.xaxis.set_major_formatter("{x:.0%}")
    axes.grid(axis="x")
    legend_below(axes, columns=2 if narrow else 6)


def draw_curve(axes: Axes, points: Sequence[Figures], report: Figures) -> None:
    def along(kind: str) -> tuple[list[float], list[float]]:
        chosen = [point for point in points if point["rule"].startswith(kind)]
        return [p["suitable_share"] for p in chosen], [p["site_rate"] for p in chosen]

    axes.plot([0, 1], [0, 1], ":", color=SOFT, label="Chance")
    axes.axhline(report["target"], color=INK, linewidth=1, linestyle="--", label="Target")
    axes.plot(*along("threshold"), "-", color=GOOD, label="Thresholds")
    for kind, marker, colour in (("votes", "s", "#009e73"), ("sensitivity", "^", "#cc79a7")):
        if along(kind)[0]:
            axes.scatter(*along(kind), 22, colour, marker=marker, label=kind.title(), zorder=3)
    own = report["suitable_share"], report["site_rate"]
    axes.scatter(*own, 110, "none", edgecolors=BAD, linewidths=2, label="This version", zorder=4)
    axes.set(xlim=(0, 1.02), ylim=(0, 1.04), xlabel="Area to search", ylabel="Sites caught")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter("{x:.0%}")
    legend_below(axes, columns=3)


def draw_misses(axes: Axes, sites: Sequence[Figures], outlines: Sequence[Any]) -> None:
    """Draw a circle for each site over `outlines`, which are rings of longitude and latitude."""
    from matplotlib.collections import LineCollection

    axes.add_collection(LineCollection(outlines, colors="#b5b09e", linewidths=0.6))
    most = max(site["misses"] for site in sites)
    x, y = ([site[axis] for site in sites] for axis in ("longitude", "latitude"))
    sizes = [12 + 20 * min(most - 1, 10) * site["misses"] / most for site in sites]
    axes.scatter(x, y, sizes, BAD, alpha=0.55, linewidths=0)
    axes.set_aspect(1 / max(math.cos(math.radians(y[0])), 0.1))
    axes.set_axis_off()
