"""The choices behind a threat model."""

from dataclasses import dataclass

from fieldfare.errors import InputError

METHODS = {
    "eoo_threshold": "EOO threshold",
    "conr": "ConR's rule",
    "stump": "Decision stump",
    "tree": "Decision tree",
    "random_forest": "Random forest",
    "neural_network": "Neural network",
    "ensemble": "Ensemble",
}
RULES = ("eoo_threshold", "conr")
LEARNED = tuple(name for name in METHODS if name not in RULES)
# Each study's title, and what its variants are.
STUDIES = {
    "blocks": ("Taxonomic blocks", "Folds"),
    "downsampling": ("Unequal classes", "Remedy"),
    "learning_curve": ("Learning curve", "Training taxa"),
    "groups": ("Groups pooled or apart", "Group"),
    "cleaning": ("Cleaning levels", "Level"),
}
CHOICES = {
    "method": LEARNED,
    "features": ("all", "paper"),
    "threshold": ("balanced", "half"),
    "missing": ("impute", "leave_out"),
}
RANGES = {"repeats": (1, 100), "folds": (2, 20), "bootstraps": (1, 10_000), "seed": (0, 2**31 - 1)}
# The least and the most that a cut-off can be.
YEARS = (1900, 2099)


@dataclass(frozen=True)
class ThreatSettings:
    # The method that predicts. It is fixed beforehand, so that its score is not a lucky one.
    method: str = "ensemble"
    features: str = "all"
    # `balanced` cuts at the threatened share, which maximises TSS. The paper cuts at a half.
    threshold: str = "balanced"
    downsample: bool = False
    missing: str = "impute"
    repeats: int = 10
    folds: int = 5
    bootstraps: int = 50
    seed: int = 0

    def __post_init__(self) -> None:
        for name, allowed in CHOICES.items():
            if getattr(self, name) not in allowed:
                raise InputError(f"The setting {name} must be one of: {', '.join(allowed)}.")
        for name, (least, most) in RANGES.items():
            if not least <= getattr(self, name) <= most:
                raise InputError(f"The setting {name} must be from {least:,} to {most:,}.")


DEFAULTS = ThreatSettings()
