"""A report as a PDF: the plot, then each map's figures and inputs."""

import io
import textwrap
from collections.abc import Iterator
from typing import Any

from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from matplotlib import rc_context
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from fieldfare.field_test.charts import draw_verdicts
from fieldfare.plots.base import SOFT, STYLE, drawing_lock
from models_app.kinds import WORDS
from validation.models import AccuracyReport, FrozenReport
from validation.plots import map_name

A4 = (8.27, 11.69)
MARGIN, TOP, LINE = 0.08, 0.88, 0.0145  # as shares of the page
MAPS_IN_A_PLOT, LINES_ON_A_PAGE, CHARACTERS_IN_A_LINE = 40, 56, 105
PAPER: dict[Any, Any] = {
    "figure.facecolor": "white",
    "axes.facecolor": "white",
    "font.size": 8,
    "pdf.fonttype": 42,
}

Line = tuple[str, dict[str, Any]]


def as_pdf(report: FrozenReport) -> bytes:
    file = io.BytesIO()
    with (
        drawing_lock,
        rc_context(STYLE | PAPER),
        PdfPages(file, metadata={"Title": report.title}) as pdf,
    ):
        for number, page in enumerate((*_plots(report), *_texts(report)), start=1):
            day = date_format(timezone.localdate(report.created_at), "j F Y")
            title = textwrap.fill(report.title, 60, max_lines=2)
            page.text(MARGIN, 0.925, title, size=14, weight="bold", va="bottom")
            page.text(MARGIN, 0.905, f"{report.area}, {day}", size=9, color=SOFT)
            page.text(1 - MARGIN, 0.03, str(number), ha="right", color=SOFT)
            pdf.savefig(page)
    return file.getvalue()


def _plots(report: FrozenReport) -> Iterator[Figure]:
    for start in range(0, max(len(report.taxa), 1), MAPS_IN_A_PLOT):
        page, taxa = Figure(A4, layout="constrained"), report.taxa[start : start + MAPS_IN_A_PLOT]
        if taxa:
            height = 0.06 + 0.018 * len(taxa)
            page.set_layout_engine("constrained", rect=(MARGIN, TOP - height, 0.84, height))
            axes = page.add_subplot()
            draw_verdicts(axes, [map_name(figures) for figures in taxa], taxa)
            page.legends[0].set_bbox_to_anchor((0, TOP - height - 0.025, 1, 0.02))
        yield page


def _texts(report: FrozenReport) -> Iterator[Figure]:
    pages: list[list[Line]] = [[]]
    for paragraphs in (_method(), *map(_about_a_map, report.taxa)):
        lines = [
            (line, style)
            for text, style in paragraphs
            for line in textwrap.wrap(text, CHARACTERS_IN_A_LINE, max_lines=8)
        ]
        if len(pages[-1]) + len(lines) > LINES_ON_A_PAGE:
            pages.append([])
        pages[-1] += [*lines, ("", {})]
    for lines in pages:
        page = Figure(A4)
        for row, (text, style) in enumerate(lines):
            page.text(MARGIN, TOP - LINE * (row + 1), text, **style)
        yield page


def _method() -> list[Line]:
    text = _(
        "Each map is tested on the verified reports made after its cut-off. A report is caught "
        "when it lies in a cell that the map calls suitable, or at risk. The chi-square test "
        "counts every report. The verdict gives each site one vote, and its interval holds however "
        "often it is looked at. Holm's p-values allow for testing all of these maps at once."
    )
    return [(text, {"color": SOFT})]


def _about_a_map(figures: dict[str, Any]) -> list[Line]:
    report, inputs = AccuracyReport(figures=figures), figures["inputs"]
    values = figures | inputs | {"name": map_name(figures), "label": report.verdict_label}
    lines = [figures["sentence"]]
    if figures["reports"]:
        values["low"], values["high"] = figures["interval"]
        lines.append(
            _(
                "Caught {hits:,} of {reports:,} reports ({rate:.1%}). By site {site_rate:.1%} "
                "({low:.1%} to {high:.1%}; sites: {sites:,})."
            ).format_map(values)
        )
    lines.append(f"{WORDS[figures['kind']].area}: {figures['suitable_share']:.1%}.")
    if figures["p_value"] is not None:
        test = _("Chi-square {chi_square:.2f}, p = {p_value:.2g}, Holm's p = {holm_p_value:.2g}.")
        lines[-1] += " " + test.format_map(values)
    if figures["today"]:
        lines.append(_("Under the terms in force on this date: {}.").format(report.todays_label))
    excluded = ", ".join(f"{count:,} {reason}" for reason, count in report.exclusions)
    small = [
        _("Excluded: {}.").format(excluded or "0"),
        _(
            "Cut-off {cutoff}, rule {rule}, target {target:.0%}, alpha {alpha:g}, at least "
            "{minimum_reports} reports, GPS limit {max_error_m:,.0f} m."
        ).format_map(values),
        _("Layers: {}.").format(", ".join(sorted(inputs["layers"])) or _("made elsewhere")),
        _("Checksum of the inputs: {sha256}").format_map(values),
    ]
    heading = _("{name}, version {version}: {label}").format_map(values)
    return [
        (heading, {"weight": "bold"}),
        *((line, {}) for line in lines),
        *((line, {"color": SOFT}) for line in small),
    ]
