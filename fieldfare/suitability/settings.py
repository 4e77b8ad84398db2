"""What a manager can choose about a habitat model. Importing this loads no numerical library."""

import math
from dataclasses import dataclass

from fieldfare.errors import InputError
from fieldfare.suitability.rule import parse_rule, parse_threshold

MIN_PRESENCE_CELLS = 5
# With fewer presence cells than this, the members are ensembles of small models.
FULL_ENSEMBLE_CELLS = 30
RECIPES = ("default", "paper")
BACKGROUNDS = ("auto", "target_group", "random", "bias_layer", "absences")


@dataclass(frozen=True)
class Settings:
    """docs/suitability.md explains each."""

    rule: str = "votes:1"
    recipe: str = "default"
    threshold: str = "max_tss"
    tune: bool = False
    seed: int = 0
    folds: int = 10
    spatial_folds: int = 5
    correlation_limit: float = 0.75
    pinned: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()
    background: str = "auto"
    bias_layer: str = ""
    background_cells: int = 10_000
    thinning_m: float = 0.0
    overfitting_limit: float = 0.075

    def __post_init__(self) -> None:
        parse_rule(self.rule)
        parse_threshold(self.threshold)
        for name in ("pinned", "dropped"):  # settings that come back from JSON hold lists
            object.__setattr__(self, name, tuple(getattr(self, name)))
        for name, choices in (("recipe", RECIPES), ("background", BACKGROUNDS)):
            if (value := getattr(self, name)) not in choices:
                raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")
        if bool(self.bias_layer) != (self.background == "bias_layer"):
            raise InputError("Name a bias_layer when, and only when, the background is bias_layer.")
        if both := [name for name in self.pinned if name in self.left_out]:
            raise InputError(f"{', '.join(both)} cannot be both pinned and left out.")
        self._require_whole("seed", 0, 2**63 - 1)
        self._require_whole("folds", 2, FULL_ENSEMBLE_CELLS)
        self._require_whole("spatial_folds", 2, FULL_ENSEMBLE_CELLS)
        self._require_whole("background_cells", 100, 1_000_000)
        for name in ("correlation_limit", "overfitting_limit"):
            if not 0 < getattr(self, name) <= 1:
                raise InputError(f"{name} must be above 0 and at most 1.")
        if not 0 <= self.thinning_m < math.inf:
            raise InputError("thinning_m must be a distance in metres, or 0 for no thinning.")

    @property
    def left_out(self) -> dict[str, str]:
        """The layers that no member may use, each with the reason."""
        reasons = dict.fromkeys(self.dropped, "It was dropped in the settings.")
        return reasons | ({self.bias_layer: "It is the bias layer."} if self.bias_layer else {})

    def _require_whole(self, name: str, low: int, high: int) -> None:
        value = getattr(self, name)
        if not isinstance(value, int) or not low <= value <= high:
            raise InputError(f"{name} must be a whole number from {low} to {high}, not {value!r}.")
