"""What a manager chooses about a threat model, besides its cut-off."""

from dataclasses import asdict, dataclass, fields
from typing import Any

from fieldfare.field_test.criteria import Criteria
from fieldfare.threat.settings import DEFAULTS, ThreatSettings

TARGETS = (0.01, 0.99)


@dataclass(frozen=True)
class Recipe:
    settings: ThreatSettings = DEFAULTS
    clean: str = ""
    area_layers: bool = True
    studies: tuple[str, ...] = ()
    # The share of later assessments that it must get right.
    target: float = Criteria.target

    @classmethod
    def of(cls, chosen: dict[str, Any]) -> Recipe:
        """Read the flat values of a form, a command or `as_json`. Absent ones are defaults."""

        def given(kind: type) -> dict[str, Any]:
            return {f.name: chosen[f.name] for f in fields(kind) if chosen.get(f.name) is not None}

        own = given(cls)
        own["studies"] = tuple(own.get("studies", ()))
        return cls(ThreatSettings(**given(ThreatSettings)), **own)

    def as_json(self) -> dict[str, Any]:
        own = asdict(self)
        return own.pop("settings") | own
