"""The pictures on the accuracy pages."""

from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _

from fieldfare.field_test.charts import draw_curve, draw_misses, draw_verdicts
from fieldfare.plots.base import WIDTH, data_uri, render
from models_app.models import Kind
from occurrences.models import StudyArea

Figures = dict[str, Any]
WIDE = 11


def map_name(figures: Figures) -> str:
    return _("%(taxon)s (risk)") % figures if figures["kind"] == Kind.RISK else figures["taxon"]


def verdict_plot(taxa: Sequence[Figures], *, narrow: bool) -> bytes:
    names = [map_name(figures) for figures in taxa]
    return render(
        lambda axes: draw_verdicts(axes, names, taxa, narrow=narrow) if taxa else None,
        width=WIDTH if narrow else WIDE,
        height=1.3 + 0.34 * len(taxa) if narrow else 1 + 0.21 * len(taxa),
    )


def curve_picture(points: Sequence[Figures], figures: Figures) -> str:
    return data_uri(render(lambda axes: draw_curve(axes, points, figures), width=4.4, height=3.8))


def misses_picture(sites: Sequence[Figures], area: StudyArea) -> str:
    west, south, east, north = area.boundary.extent
    outlines: list[Any] = []
    for shape in (area.boundary, *area.regions.values_list("boundary", flat=True)):
        lines: Any = shape.simplify(max(east - west, north - south) / 600, True).boundary
        outlines += [lines.coords] if lines.geom_type != "MultiLineString" else lines.coords
    picture = render(lambda axes: draw_misses(axes, sites, outlines), height=3.4, format="png")
    return data_uri(picture, "png")
