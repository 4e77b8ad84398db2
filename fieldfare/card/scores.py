"""The card's section on how well the model tells presences from background."""

from collections.abc import Callable, Iterator
from functools import partial

from fieldfare.card.blocks import Block, Gallery, Picture, Section, Table, Text, figure
from fieldfare.diagnostics.evaluation import DATA, MEASURES, evaluate
from fieldfare.diagnostics.stored import StoredModel
from fieldfare.plots.models import calibration_chart, omission_chart, roc_chart
from fieldfare.suitability.predictions import ENSEMBLE

_CHARTS: dict[str, tuple[str, Callable[..., bytes], str]] = {
    "roc": ("ROC", roc_chart, "The further above the diagonal, the better."),
    "omission": (
        "Omission",
        omission_chart,
        "Lines show the presences that a threshold misses, and shading the background that the "
        "ensemble keeps. A good threshold has little of both.",
    ),
    "calibration": (
        "Calibration",
        calibration_chart,
        "On the diagonal, suitability is the chance of a presence when presences and background "
        "weigh the same.",
    ),
}


def scores_section(model: StoredModel) -> Section:
    evaluation, members = evaluate(model), model.summary["members"]

    labels = {m["name"]: m["label"] + ("" if m["kept"] else " (dropped)") for m in members}
    aucs = [
        [label, *(figure(measures["auc"]) for measures in evaluation[name].values())]
        for name, label in (labels | {ENSEMBLE: "Ensemble"}).items()
    ]
    blocks: list[Block] = [
        Text(
            "Training figures come from the cells that the model saw, and a forest's from the "
            "trees that did not see each cell. Random folds hold out scattered sites. Spatial "
            "blocks hold out whole districts, and are the best guide to new places."
        ),
        measures_table(model, ENSEMBLE, f"The ensemble, under its rule {model.summary['rule']}"),
        Table("AUC of each member", ["Model", *DATA.values()], aucs),
    ]
    for member in members:
        label = labels[member["name"]]
        note = [Text(member["note"], "notice")] if member["note"] else []
        caption = f"{label}, at its threshold ({figure(member['threshold'])})"
        table = measures_table(model, member["name"], caption)
        blocks.append(Section(f"All figures of {label}", [*note, table], folded=True))
    return Section("Accuracy in training", [*blocks, *_charts(model)])


def measures_table(model: StoredModel, name: str, caption: str) -> Table:
    by_kind = evaluate(model)[name].values()
    rows = [[title, *(figure(m[key]) for m in by_kind)] for key, title in MEASURES.items()]
    return Table(caption, ["Measure", *DATA.values()], rows)


def _charts(model: StoredModel) -> Iterator[Block]:
    def draw(chart: Callable[..., bytes], kind: str, title: str) -> bytes:
        scores = getattr(model.predictions, kind)
        by_label = {label: scores.get(name) for name, label in model.labels.items()}
        return chart(model.rows.presence, by_label, title)

    evaluation = evaluate(model)[ENSEMBLE]
    for name, (heading, chart, reading) in _CHARTS.items():
        titles = {
            kind: f"{heading}: {data.lower()}"
            for kind, data in DATA.items()
            if evaluation[kind]["auc"] is not None
        }
        yield Text(f"{heading}. {reading}")
        yield Gallery(
            [
                Picture(
                    f"{name}-{kind}",
                    f"{title}, with a line for each model. The tables above give the figures.",
                    partial(draw, chart, kind, title),
                )
                for kind, title in titles.items()
            ]
        )
