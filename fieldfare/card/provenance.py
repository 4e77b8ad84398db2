"""The card's sections on what went into a model, and on what it cannot say."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from fieldfare.card.blocks import Facts, Section, Text
from fieldfare.diagnostics.stored import StoredModel

_BACKGROUNDS = {
    "target_group": "where the group was reported",
    "random": "at random",
    "bias_layer": "drawn by the bias layer",
    "absences": "searched in vain",
}
_LIMITS = (
    "Suitability ranks places. It is not the chance of finding the species, which also depends on "
    "its history, its spread and the search.",
    "The thresholds were chosen on the random folds, so sensitivity, specificity, TSS and kappa "
    "are a little optimistic there. Later reports are the real test.",
    "Correlated layers share their importance, and a layer that the screen left out may be the "
    "true cause behind one that it kept.",
    "Beyond the range that training met, a layer has the effect of the nearest end.",
)
_NO_ABSENCES = (
    "The background is not absence, and some of it is good habitat. So even a perfect map has an "
    "AUC and a specificity below 1. Compare figures only between models on the same background."
)


def data_section(model: StoredModel, facts: Mapping[str, str]) -> Section:
    summary, cells = model.summary, model.summary["cells"]
    sources = {words: summary["background"].get(kind) for kind, words in _BACKGROUNDS.items()}
    kept = sum(layer["kept"] for layer in summary["layers"])
    items = {
        **facts,
        "Presence cells": f"{summary['presences']:,}",
        "Background cells": ", ".join(f"{n:,} {words}" for words, n in sources.items() if n),
        "Layers": f"{kept} kept of {len(summary['layers'])}",
        "Members": ", ".join(
            f"{m['label']} ({m['weight']:.0%})" for m in summary["members"] if m["kept"]
        ),
        "Suitable cells": f"{cells['suitable']:,} of {cells['mapped']:,} "
        f"({cells['suitable'] / cells['mapped']:.1%})",
    }
    if lost := summary["presences_without_values"]:
        items["Presence cells left out"] = f"{lost:,}, for want of a value in every layer"
    return Section("Data", [Facts(items), *(Text(note, "notice") for note in summary["notes"])])


def settings_section(model: StoredModel) -> Section:
    items = {name: _plain(value) for name, value in asdict(model.settings).items()}
    return Section("Settings", [Facts(items)])


def limits_section(model: StoredModel) -> Section:
    has_absences = model.summary["background"]["kind"] == "absences"
    return Section("Limits", [*map(Text, _LIMITS if has_absences else (_NO_ABSENCES, *_LIMITS))])


def _plain(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return (", ".join(value) if isinstance(value, tuple) else str(value)) or "none"
