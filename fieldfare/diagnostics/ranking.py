"""How often each layer is among a model's three most important, across taxa."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from fieldfare.diagnostics.effects import Importance
from fieldfare.suitability.predictions import ENSEMBLE

_TOP = 3


@dataclass(frozen=True)
class LayerRank:
    layer: str
    by_member: dict[str, int]  # the taxa for which it is in that member's top three
    models: int  # the sum of those
    share: float  # of all members of all taxa


def top_three(importances: Iterable[Importance]) -> list[LayerRank]:
    """Count over the members of each taxon. A layer of no importance never ranks."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    models = 0
    for importance in importances:
        for member in importance.keys() - {ENSEMBLE}:
            models += 1
            percent = {layer: value or 0 for layer, value in importance[member].items()}
            ranked = sorted(percent, key=percent.__getitem__, reverse=True)
            for place, layer in enumerate(ranked):
                counts[layer][member] += place < _TOP and percent[layer] > 0
    ranks = [
        LayerRank(layer, dict(sorted(by.items())), by.total(), by.total() / models)
        for layer, by in counts.items()
    ]
    return sorted(ranks, key=lambda rank: (-rank.models, rank.layer))
