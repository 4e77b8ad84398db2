"""The kinds of derived layer, and what each is made from."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from math import isfinite
from pathlib import Path

from fieldfare.errors import InputError

# The parts that other layers can play.
ROLES = ("elevation", "nir", "red", "blue", "swir", "numerator", "denominator", "layer")
SCALING = ("scale", "offset")


@dataclass(frozen=True)
class Kind:
    needs: tuple[str, ...]
    may_take: tuple[str, ...] = SCALING


KINDS = {
    "slope": Kind(("elevation",), ("scale",)),
    "northness": Kind(("elevation",), ()),
    "eastness": Kind(("elevation",), ()),
    "ruggedness": Kind(("elevation",), ("scale",)),
    "tpi": Kind(("elevation",), ("radius", "inner_radius", "scale")),
    "distance": Kind(("features",), ("crs",)),
    "density": Kind(("features",), ("radius", "crs")),
    "ndvi": Kind(("nir", "red")),
    "evi2": Kind(("nir", "red")),
    "ndwi": Kind(("nir", "swir")),
    "bsi": Kind(("swir", "red", "nir", "blue")),
    "ratio": Kind(("numerator", "denominator")),
    "mask": Kind(("features",), ("radius", "crs")),
    "class_mask": Kind(("layer", "classes"), ()),
}


@dataclass(frozen=True)
class Derivation:
    """`layers` names the layer in each role. Radii are in metres.

    The input layers are multiplied by `scale`, and `offset` is added, before anything else.
    """

    kind: str
    layers: Mapping[str, str] = field(default_factory=dict)
    features: Path | None = None
    crs: str | None = None
    radius: float | None = None
    inner_radius: float | None = None
    classes: tuple[int, ...] | None = None
    scale: float | None = None
    offset: float | None = None

    @classmethod
    def of(cls, kind: str, **options: object) -> Derivation:
        """Build one from options as a command or a form gives them: roles among the rest."""
        given: dict = {
            name: value for name, value in options.items() if value not in (None, "", [])
        }
        if "classes" in given:
            given["classes"] = tuple(sorted(given["classes"]))
        return cls(kind, {role: given.pop(role) for role in ROLES if role in given}, **given)

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise InputError(f"There is no kind {self.kind}. The kinds are {', '.join(KINDS)}.")
        kind, given = KINDS[self.kind], self.options
        for name in kind.needs:
            if name not in given:
                raise InputError(f"{self.kind} needs {_flag(name)}.")
        for name, value in given.items():
            if name not in kind.needs + kind.may_take:
                raise InputError(f"{self.kind} has no use for {_flag(name)}.")
            if isinstance(value, float | int) and not isfinite(value):
                raise InputError(f"{_flag(name)} must be a number, not {value}.")
        if min(self.radius or 0, self.inner_radius or 0) < 0:
            raise InputError("A radius cannot be negative.")
        if self.scale is not None and self.scale <= 0:
            raise InputError("The scale must be above 0.")

    @property
    def options(self) -> dict[str, object]:
        """Whatever was given, by name."""
        values = {option.name: getattr(self, option.name) for option in fields(self)[2:]}
        return {**self.layers, **{name: v for name, v in values.items() if v is not None}}

    @property
    def is_mask(self) -> bool:
        return self.kind.endswith("mask")

    @property
    def default_name(self) -> str:
        if self.kind == "ratio":
            return f"{self.layers['numerator']}_over_{self.layers['denominator']}"
        subject = self.features.stem if self.features else self.layers.get("layer")
        return f"{subject}_{self.kind.removeprefix('class_')}" if subject else self.kind


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"
