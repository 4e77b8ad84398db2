"""What a manager can choose about a habitat model. Importing this loads no numerical library."""

from dataclasses import dataclass

from fieldfare.errors import InputError
from fieldfare.suitability.rule import parse_rule

MIN_PRESENCE_CELLS = 30


@dataclass(frozen=True)
class Settings:
    rule: str = "votes:1"
    seed: int = 0
    folds: int = 10
    spatial_folds: int = 5
    correlation_limit: float = 0.75
    pinned: tuple[str, ...] = ()
    background_cells: int = 10_000
    overfitting_limit: float = 0.075

    def __post_init__(self) -> None:
        parse_rule(self.rule)
        # Settings that come back from JSON hold a list.
        object.__setattr__(self, "pinned", tuple(self.pinned))
        self._require_whole("seed", 0, 2**63 - 1)
        self._require_whole("folds", 2, MIN_PRESENCE_CELLS)
        self._require_whole("spatial_folds", 2, MIN_PRESENCE_CELLS)
        self._require_whole("background_cells", 100, 1_000_000)
        for name in ("correlation_limit", "overfitting_limit"):
            if not 0 < getattr(self, name) <= 1:
                raise InputError(f"{name} must be above 0 and at most 1.")

    def _require_whole(self, name: str, low: int, high: int) -> None:
        value = getattr(self, name)
        if not isinstance(value, int) or not low <= value <= high:
            raise InputError(f"{name} must be a whole number from {low} to {high}, not {value!r}.")
