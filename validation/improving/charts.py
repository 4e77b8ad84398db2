"""The charts of the backtest and of what drives accuracy, each as the `src` of an image."""

from typing import TYPE_CHECKING, Any

from django.utils.translation import gettext as _

from fieldfare.plots.base import data_uri, legend_below, render

if TYPE_CHECKING:
    from matplotlib.axes import Axes

AS_PERCENT = "{x:.0%}"


def backtest_chart(years: list[dict[str, Any]], figure: str, title: str) -> str:
    def draw(axes: Axes) -> None:
        for arm, label in (
            ("retrained", _("Retrained")),
            ("never_retrained", _("Never retrained")),
        ):
            shares = [row[arm][figure] for row in years]
            axes.plot([row["year"] for row in years], shares, marker="o", label=label)
        axes.set(title=title, ylim=(0, 1.03))
        axes.set_xticks([row["year"] for row in years][:: len(years) // 6 + 1])
        axes.yaxis.set_major_formatter(AS_PERCENT)
        axes.grid(axis="y")
        legend_below(axes)

    return data_uri(render(draw))


def dependence_chart(predictor: dict[str, Any], maps: list[dict[str, Any]]) -> str:
    name, curve = predictor["name"], predictor["partial_dependence"]
    known = [row for row in maps if row["predictors"].get(name) is not None]

    def draw(axes: Axes) -> None:
        axes.plot(curve["values"], curve["rates"], label=_("The forest's average"))
        points = [row["predictors"][name] for row in known], [row["rate"] for row in known]
        axes.plot(*points, marker=".", linestyle="", label=_("One map"))
        axes.set(xlabel=name, ylabel=_("Later reports caught"))
        axes.yaxis.set_major_formatter(AS_PERCENT)
        legend_below(axes)

    return data_uri(render(draw))
