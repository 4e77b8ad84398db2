"""The choices that turn predictions into suitable or not: a member's threshold, and the rule."""

import re
from dataclasses import dataclass

from fieldfare.errors import InputError

MAX_VOTES = 6
THRESHOLDS = ("max_tss", "equal", "tenth_percentile")


@dataclass(frozen=True)
class VotesRule:
    """Suitable where at least this many members are at or above their thresholds."""

    votes: int

    def __str__(self) -> str:
        return f"votes:{self.votes}"


@dataclass(frozen=True)
class SensitivityRule:
    """Suitable in the smallest area that holds this share of held-out presences and sites."""

    share: float

    def __str__(self) -> str:
        return f"sensitivity:{self.share}"


@dataclass(frozen=True)
class SmallestRule:
    """`votes:1` if it holds this share in less area than `sensitivity` does; otherwise that."""

    share: float

    def __str__(self) -> str:
        return f"smallest:{self.share}"


Rule = VotesRule | SensitivityRule | SmallestRule


def parse_rule(text: str) -> Rule:
    if (found := re.fullmatch(r"votes:([0-9])", str(text))) and 1 <= int(found[1]) <= MAX_VOTES:
        return VotesRule(int(found[1]))
    if share := _share_after("sensitivity", text):
        return SensitivityRule(share)
    if share := _share_after("smallest", text):
        return SmallestRule(share)
    raise InputError(
        f"The rule {text!r} is not known. Use votes:K, with K from 1 to {MAX_VOTES}, "
        "or sensitivity:X or smallest:X, with X above 0 and at most 1."
    )


def parse_threshold(text: str) -> str | float:
    """Return `max_tss`, `equal`, or the share of presences that the threshold must keep."""
    if text in THRESHOLDS:
        return 0.9 if text == "tenth_percentile" else text
    if share := _share_after("sensitivity", text):
        return share
    raise InputError(
        f"The threshold {text!r} is not known. Use {', '.join(THRESHOLDS)} or sensitivity:X, "
        "with X above 0 and at most 1."
    )


def _share_after(word: str, text: str) -> float | None:
    found = re.fullmatch(rf"{word}:([0-9]*\.?[0-9]+)", str(text))
    return float(found[1]) if found and 0 < float(found[1]) <= 1 else None
