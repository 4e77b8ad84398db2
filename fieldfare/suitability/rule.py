"""The rule that turns the members' predictions into suitable or not."""

import re
from dataclasses import dataclass

from fieldfare.errors import InputError

MAX_VOTES = 5


@dataclass(frozen=True)
class VotesRule:
    """Suitable where at least this many members are at or above their thresholds."""

    votes: int

    def __str__(self) -> str:
        return f"votes:{self.votes}"


@dataclass(frozen=True)
class SensitivityRule:
    """Suitable in the smallest area that holds this share of spatially held-out presences."""

    share: float

    def __str__(self) -> str:
        return f"sensitivity:{self.share}"


def parse_rule(text: str) -> VotesRule | SensitivityRule:
    if (found := re.fullmatch(r"votes:([0-9])", str(text))) and 1 <= int(found[1]) <= MAX_VOTES:
        return VotesRule(int(found[1]))
    found = re.fullmatch(r"sensitivity:([0-9]*\.?[0-9]+)", str(text))
    if found and 0 < float(found[1]) <= 1:
        return SensitivityRule(float(found[1]))
    raise InputError(
        f"The rule {text!r} is not known. Use votes:K, with K from 1 to {MAX_VOTES}, "
        "or sensitivity:X, with X above 0 and at most 1."
    )
