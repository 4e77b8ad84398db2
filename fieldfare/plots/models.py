"""Charts with a line for each model. The last of the models is the ensemble, and is drawn bold."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fieldfare.diagnostics.calibration import calibration_curve
from fieldfare.metrics import rates_by_threshold
from fieldfare.plots.base import COLOURS, DASHES, INK, LINE, legend_below, render

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# A model with None has no line, but keeps its colour from the others.
ScoresByLabel = Mapping[str, NDArray[np.float32] | None]
Lines = Mapping[str, tuple[ArrayLike, ArrayLike] | None]
_MARKERS = "os^vDPX"
_UNIT = (-0.02, 1.02)
_CLASSES_NAMED = 14


def roc_chart(presence: NDArray[np.bool_], scores: ScoresByLabel, title: str) -> bytes:
    def curve(values: NDArray) -> tuple[NDArray, NDArray]:
        _, hits, alarms = rates_by_threshold(presence, values)
        return np.append(alarms, 0), np.append(hits, 0)

    lines = {label: None if s is None else curve(s) for label, s in scores.items()}
    return _unit_chart(lines, title, "Share of background called suitable", "Sensitivity")


def omission_chart(presence: NDArray[np.bool_], scores: ScoresByLabel, title: str) -> bytes:
    steps = np.linspace(0, 1, 201)

    def below(values: NDArray) -> NDArray:
        return np.searchsorted(np.sort(values), steps) / values.size

    def draw(axes: Axes) -> None:
        if (ensemble := [*scores.values()][-1]) is not None:
            area = 1 - below(ensemble[~presence])
            axes.fill_between(steps, area, color=LINE, linewidth=0, label="Background kept")
        lines = {k: None if s is None else (steps, below(s[presence])) for k, s in scores.items()}
        _draw_lines(axes, lines)
        axes.set(title=title, xlabel="Threshold", ylabel="Share of presences missed", xlim=_UNIT)

    return render(draw, height=3.6)


def calibration_chart(presence: NDArray[np.bool_], scores: ScoresByLabel, title: str) -> bytes:
    lines = {k: None if s is None else calibration_curve(presence, s) for k, s in scores.items()}
    return _unit_chart(lines, title, "Suitability", "Weighted share of presences")


def response_chart(
    layer: str,
    values: Sequence[float],
    suitability: Mapping[str, Sequence[float]],
    *,
    classes: bool,
) -> bytes:
    def draw(axes: Axes) -> None:
        x = np.arange(len(values)) if classes else values
        _draw_lines(axes, {label: (x, y) for label, y in suitability.items()}, points=classes)
        axes.set(xlabel=short(layer, 40), ylabel="Suitability")
        if classes:
            named = slice(None, None, 1 + (len(values) - 1) // _CLASSES_NAMED)
            codes = [f"{code:.0f}" for code in values[named]]
            axes.set_xticks(x[named], codes, rotation=90 * (len("".join(codes)) > 20))
        else:
            axes.locator_params(axis="x", nbins=5)

    return render(draw, height=3)


def importance_chart(percent: Mapping[str, Mapping[str, float]]) -> bytes:
    """`percent` holds each model's layers, in the order that they are drawn."""
    *members, ensemble = percent
    places = np.arange(len(percent[ensemble]))

    def draw(axes: Axes) -> None:
        axes.barh(places, list(percent[ensemble].values()), color=LINE, label=ensemble)
        for index, label in enumerate(members):
            style = _style(index, points=True)
            axes.plot(list(percent[label].values()), places, label=_legend(label), **style)
        axes.set_yticks(places, [short(layer) for layer in percent[ensemble]])
        axes.set(xlabel="Importance (%)", ylim=(places.size - 0.5, -0.5))
        axes.grid(axis="x")
        legend_below(axes)

    return render(draw, height=1.4 + 0.24 * places.size)


def short(name: str, length: int = 20) -> str:
    """Cut out the middle of a long name, since layers often differ only at the end."""
    if len(name) <= length:
        return name
    return f"{name[: length // 2 - 1]}…{name[-length // 2 :]}"


def _legend(label: str) -> str:
    return textwrap.fill(label, 18)


def _unit_chart(lines: Lines, title: str, xlabel: str, ylabel: str) -> bytes:
    def draw(axes: Axes) -> None:
        axes.plot([0, 1], [0, 1], color=LINE, linestyle="-")
        _draw_lines(axes, lines)
        axes.set(title=title, xlabel=xlabel, ylabel=ylabel, xlim=_UNIT)

    return render(draw, height=3.6)


def _draw_lines(axes: Axes, lines: Lines, *, points: bool = False) -> None:
    for index, (label, line) in enumerate(lines.items()):
        style = _style(index, points=points)
        if index == len(lines) - 1:
            style |= {"color": INK, "linewidth": 2.2}
            style |= {"marker": "_", "markersize": 14, "mew": 2.2} if points else {"linestyle": "-"}
        if line is not None:
            axes.plot(*line, label=_legend(label), **style)
    axes.set_ylim(_UNIT)
    legend_below(axes)


def _style(index: int, *, points: bool) -> dict[str, Any]:
    index %= len(COLOURS)
    if points:
        return {
            "color": COLOURS[index],
            "linestyle": "",
            "marker": _MARKERS[index],
            "markersize": 4,
        }
    return {"color": COLOURS[index], "linestyle": DASHES[index], "linewidth": 1.2}
