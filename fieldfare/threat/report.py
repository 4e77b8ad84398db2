"""A threat model's report, as the blocks of a card. It holds no taxon's place."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from fieldfare.card.blocks import Block, Facts, Gallery, Picture, Section, Table, Text, figure
from fieldfare.threat import plots
from fieldfare.threat.categories import CRITERIA
from fieldfare.threat.columns import EOO, LOCATIONS, RECORDS
from fieldfare.threat.evaluation import METRICS
from fieldfare.threat.explanation import Explanation
from fieldfare.threat.model import ThreatModel
from fieldfare.threat.plots import Summary
from fieldfare.threat.settings import METHODS, STUDIES

PRELIMINARY = "These predictions are preliminary. None is a Red List assessment."
HEADINGS = ("Accuracy", "Sensitivity", "Specificity", "TSS")


def model_sections(model: ThreatModel) -> list[Section]:
    summary = model.summary
    return [_overview(model), _scores(summary), _reasons(summary), _gaps(model)]


def study_section(name: str, rows: Sequence[Summary]) -> Section:
    title, variant = STUDIES[name]
    charts = {"tss": partial(plots.study_chart, rows, variant)}
    if name == "cleaning":
        charts["coverage"] = partial(plots.coverage_chart, rows, variant)
    else:
        charts["sensitivity"] = partial(plots.study_chart, rows, variant, "sensitivity")
    pictures = [
        Picture(f"{name}-{metric}", f"{title}: {metric}. The table has the figures.", draw)
        for metric, draw in charts.items()
    ]
    figures = Section("Figures", [study_table(name, rows)], folded=True)
    return Section(title, [Gallery(pictures), figures])


def study_table(name: str, rows: Sequence[Summary]) -> Table:
    title, variant = STUDIES[name]
    more = ["coverage"] if name == "cleaning" else []
    cells = [
        [str(row["variant"]), METHODS[row["method"]], *metric_cells(row)]
        + [f"{row[key]:.1%}" for key in more]
        for row in rows
    ]
    return Table(title, [variant, "Method", *HEADINGS, *map(str.title, more)], cells)


def field_test_facts(found: Summary) -> dict[str, str]:
    return {
        "Verdict": found["verdict"].replace("_", " "),
        "Right": f"{found['hits']:,} of {found['reports']:,} taxa that were assessed later",
        "Interval": " to ".join(figure(end, 2) for end in found["interval"] or [None]),
        **{key.title(): figure(found[key], 2) for key in ("chance", "sensitivity", "specificity")},
    }


def taxa_section(explanations: Mapping[Any, Explanation]) -> Section:
    pictures = [
        Picture(
            f"taxon-{number}",
            f"The predictor that counts most for {taxon} is {found.contributions[0]['label']}.",
            partial(plots.explanation_chart, found, with_values=(EOO, LOCATIONS, RECORDS)),
            f"{taxon}: {found.probability:.0%}",
        )
        for number, (taxon, found) in enumerate(explanations.items())
    ]
    return Section("Single taxa", [Gallery(pictures)])


def _overview(model: ThreatModel) -> Section:
    summary = model.summary
    low, high = summary["uncertain_between"]
    own = summary["methods"][summary["method"]]
    facts = {
        "Method": METHODS[summary["method"]],
        "Training taxa": f"{summary['assessed']:,}, {summary['assessed_threatened']:,} threatened",
        "Coverage": f"{summary['coverage']:.1%} of taxa",
        "Threatened": f"at a probability of {summary['threshold']:.2f} or more",
        "Uncertain": f"from {low:.2f} to {high:.2f}: {own['uncertain_share']:.0%} of held-out taxa",
        "Accuracy on the rest": figure(own["accuracy_when_certain"], 2),
        "Seed": str(model.settings.seed),
    }
    return Section("Summary", [Text(PRELIMINARY, "notice"), Facts(facts)])


def _scores(summary: Summary) -> Section:
    methods, own = summary["methods"], summary["methods"][summary["method"]]
    blocks: list[Block] = [
        Table(
            "Mean over resamples, and the range that holds 95% of them",
            ["Method", *HEADINGS],
            [
                # A narrow cell breaks before its bracket, not inside it.
                [
                    METHODS[name],
                    *(cell.replace(" to ", "\xa0to\xa0") for cell in metric_cells(found)),
                ]
                for name, found in methods.items()
            ],
        ),
        Text(
            "Sensitivity is the share of threatened taxa that are found, and specificity the share "
            "of the others that are cleared. TSS is their sum less one: 0 is chance, 1 is perfect.",
            "help",
        ),
        Gallery(
            [
                Picture("methods", "Each method's TSS.", partial(plots.methods_chart, summary)),
                Picture(
                    "calibration",
                    f"Probability against outcome. The Brier score is {figure(own['brier'])}.",
                    partial(plots.calibration_chart, summary),
                ),
            ]
        ),
        Table(
            "Held-out calls by category, averaged over repeats",
            ["Category", "Called threatened", "Called not threatened"],
            [
                [name, *(figure(n, 1) for n in row.values())]
                for name, row in own["confusion"].items()
            ],
        ),
    ]
    if any(found["taxa"] for found in own["criteria"].values()):
        header = [f"{letter} ({own['criteria'][letter]['taxa']:,} taxa)" for letter in CRITERIA]
        rows = [
            [METHODS[name], *(figure(found["criteria"][c]["sensitivity"], 2) for c in CRITERIA)]
            for name, found in methods.items()
        ]
        blocks.append(Table("Sensitivity by criterion", ["Method", *header], rows))
    return Section("Performance", blocks)


def _reasons(summary: Summary) -> Section:
    leading = ", ".join(item["label"] for item in summary["importance"][:3])
    tree = " ".join(text for _, text, _ in plots.tree_rows(summary["tree"]))
    charts = [
        ("importance", f"These count most: {leading}.", plots.importance_chart, "What counts most"),
        ("tree", tree, plots.tree_chart, "The decision tree"),
    ]
    if summary["stump"]:
        boundary = f"The stump splits at an EOO of {summary['stump']['eoo_km2']:,.0f} km²."
        charts.append(("stump", boundary, plots.stump_chart, "The decision stump"))
    pictures = [
        Picture(name, alt, partial(draw, summary), text) for name, alt, draw, text in charts
    ]
    return Section("Explanations", [Gallery(pictures)])


def _gaps(model: ThreatModel) -> Section:
    imputed = model.training["imputed"]
    tables = [
        ("Columns that are no predictors", "Column", model.summary["ignored"].items()),
        ("Assessed taxa left out", "Taxon", (row.values() for row in model.summary["left_out"])),
        ("Imputed values", "Taxon", ((t, f"lacks {m}") for t, m in imputed.items() if m)),
    ]
    blocks: list[Block] = [Text(f"Predictors: {', '.join(model.columns.names)}.")]
    for caption, first, pairs in tables:
        if rows := [[str(cell) for cell in pair] for pair in pairs]:
            table = Table(caption, [first, "Why"], rows)
            blocks.append(Section(f"{caption} ({len(rows):,})", [table], folded=True))
    return Section("Data", blocks)


def metric_cells(found: Summary) -> list[str]:
    return [
        figure(found[name], 2)
        + (" ({} to {})".format(*(figure(end, 2) for end in ends)) if ends else "")
        for name, ends in ((name, found["spread"][name]) for name in METRICS)
    ]
