"""The card's sections on the layers: which were kept, which matter, and how."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from fieldfare.card.blocks import Block, Gallery, Picture, Section, Table, Text, figure
from fieldfare.diagnostics.comparison import FIGURES, latest_comparison
from fieldfare.diagnostics.effects import permutation_importance, response_curves
from fieldfare.diagnostics.evaluation import DATA
from fieldfare.diagnostics.explanation import correlations
from fieldfare.diagnostics.stored import StoredModel
from fieldfare.plots.correlations import correlation_chart
from fieldfare.plots.models import importance_chart, response_chart
from fieldfare.suitability.predictions import ENSEMBLE
from fieldfare.suitability.single_model import LEARNERS


def layer_sections(model: StoredModel) -> Iterator[Section]:
    importance, labels = permutation_importance(model), model.labels
    table = importance_table(model)
    ranked = [row[0] for row in table.rows]
    percent = {
        label: {layer: importance[name][layer] or 0 for layer in ranked}
        for name, label in labels.items()
    }
    chart = Picture(
        "importance",
        f"Importance of each layer. The ensemble leans most on {ranked[0]}.",
        partial(importance_chart, percent),
    )
    reading = (
        "With so few presences, importance is a layer's share of the change in the training "
        "cells' predictions when it is shuffled."
        if model.is_small
        else "Importance is a layer's share of the training AUC that is lost by shuffling it."
    )
    yield Section(
        "Which layers matter",
        [Text(reading), Gallery([chart]), Section("Importance in figures", [table], folded=True)],
    )
    reading = (
        "Each curve sweeps one layer over its training range. The other layers stay at their mean, "
        "or commonest class, among the presences."
    )
    curves = response_curves(model)
    charts = [_response(place, layer, curves[layer], labels) for place, layer in enumerate(ranked)]
    yield Section("Response curves", [Text(reading), Gallery(charts)])
    yield Section("The correlation screen", screen_blocks(model))
    if comparison := latest_comparison(model):
        yield Section("Layers compared", comparison_blocks(comparison))


def importance_table(model: StoredModel) -> Table:
    importance, labels = permutation_importance(model), model.labels
    ranked = sorted(importance[ENSEMBLE], key=lambda layer: -(importance[ENSEMBLE][layer] or 0))
    rows = [[layer, *(figure(importance[name][layer], 1) for name in labels)] for layer in ranked]
    return Table("Importance on the training cells (%)", ["Layer", *labels.values()], rows)


def screen_blocks(model: StoredModel) -> list[Block]:
    layers, limit = model.summary["layers"], model.settings.correlation_limit
    rows = [
        [
            layer["name"],
            figure(layer["deviance_explained"], 1),
            "Kept" if layer["kept"] else "Left out",
        ]
        for layer in layers
    ]
    header = ["Layer", "Deviance explained (%)", "Decision"]
    table = Table("Each layer alone, on the training cells", header, rows)
    reasons = [Text(f"{x['name']}: {x['reason']}", "help") for x in layers if x["reason"]]
    if len(correlations(model)) < 2:
        return [table, *reasons]
    kept = [layer["name"] for layer in layers if layer["kept"]]
    chart = Picture(
        "correlations",
        "Correlation of every two layers. The text below gives those that left a layer out.",
        lambda: correlation_chart(correlations(model), kept, limit),
        "The largest of Pearson's, Spearman's and Kendall's correlation on the training cells. "
        f"Pairs above {limit:g} are vermilion, and kept layers are bold.",
    )
    return [Gallery([chart]), table, *reasons]


def comparison_table(comparison: dict[str, Any]) -> Table:
    learner, folds = LEARNERS[comparison["learner"]].label, DATA[comparison["folds"]].lower()
    rows = [
        [" + ".join(row["layers"]), *(figure(row[key], FIGURES[key][1]) for key in FIGURES)]
        for row in comparison["rows"]
    ]
    header = ["Layers", *(label for label, _ in FIGURES.values())]
    return Table(f"{learner}, tested on {folds}", header, rows)


def comparison_blocks(comparison: dict[str, Any]) -> list[Block]:
    failed = [row for row in comparison["rows"] if row["note"]]
    return [
        comparison_table(comparison),
        *(Text(f"{' + '.join(row['layers'])}: {row['note']}", "notice") for row in failed),
        Text(
            "TSS and kappa use the threshold that is best on the training cells. A lower AICc is "
            "better, and ΔAICc is the distance from the lowest. Trees have none.",
            "help",
        ),
    ]


def _response(place: int, layer: str, curve: dict[str, Any], labels: dict[str, str]) -> Picture:
    by_label = {label: curve["suitability"][name] for name, label in labels.items()}
    ensemble = curve["suitability"][ENSEMBLE]
    best = curve["values"][ensemble.index(max(ensemble))]
    return Picture(
        f"response-{place}",
        f"Suitability against {layer}. The ensemble's runs from {min(ensemble):.2f} to "
        f"{max(ensemble):.2f}, and is highest at {best:.4g}.",
        partial(response_chart, layer, curve["values"], by_label, classes=curve["categorical"]),
    )
