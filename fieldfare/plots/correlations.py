"""The correlation screen as a picture."""

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING

import numpy as np

from fieldfare.plots.base import BAD, CARD, INK, WIDTH, render
from fieldfare.plots.models import short

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_WITH_FIGURES = 16


def correlation_chart(
    correlations: Mapping[str, Mapping[str, float]], kept: Collection[str], limit: float
) -> bytes:
    """Shade each pair of two or more layers, in vermilion above the limit. Kept layers are bold."""
    names = list(correlations)
    matrix = np.array([[correlations[row][column] for column in names] for row in names])[1:, :-1]
    matrix[np.triu_indices_from(matrix, 1)] = np.nan
    side = min(max(WIDTH, 1.4 + 0.25 * len(matrix)), 14)

    def draw(axes: Axes) -> None:
        from matplotlib import colormaps

        shades = colormaps["Blues"].with_extremes(over=BAD)
        # Darker blues would hide the figures, so the scale stops halfway.
        shown = np.where(matrix > limit, 3, matrix)
        axes.pcolormesh(shown, cmap=shades, vmin=0, vmax=2, edgecolor=CARD, linewidth=0.5)
        for axis, labelled in ((axes.xaxis, names[:-1]), (axes.yaxis, names[1:])):
            axis.set_ticks(np.arange(len(matrix)) + 0.5, [short(name, 16) for name in labelled])
            for label, name in zip(axis.get_ticklabels(), labelled, strict=True):
                label.set(color=INK, fontsize=8.5, weight="bold" if name in kept else "normal")
        axes.tick_params(length=0)
        axes.tick_params(axis="x", rotation=90)
        axes.spines[:].set_visible(False)
        axes.invert_yaxis()
        if len(names) <= _MOST_WITH_FIGURES:
            for row, column in zip(*np.tril_indices_from(matrix), strict=True):
                value = matrix[row, column]
                text, colour = f"{value:.2f}".lstrip("0")[:3], CARD if value > limit else INK
                axes.text(column + 0.5, row + 0.5, text, c=colour, size=8, ha="center", va="center")

    return render(draw, width=side, height=side)
