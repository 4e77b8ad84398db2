"""What a map must achieve, and the words for how a report can fare."""

from dataclasses import dataclass
from enum import StrEnum


@dataclass(frozen=True)
class Criteria:
    target: float = 0.8
    alpha: float = 0.05
    minimum_reports: int = 41
    minimum_sites: int = 20


class Outcome(StrEnum):
    """A report is a hit or a miss unless a reason applies. The first that applies is given."""

    HIT = "hit"
    MISS = "miss"
    UNVERIFIED = "unverified"
    NOT_FOUND = "not_found"
    NO_HARM = "no_harm"
    NOT_WILD = "not_wild"
    BEFORE_CUTOFF = "before_cutoff"
    IMPRECISE = "imprecise"
    FLAGGED = "flagged"
    DUPLICATE = "duplicate"
    GUIDED = "guided"
    OFF_MAP = "off_map"


COUNTED = (Outcome.HIT, Outcome.MISS)


class Verdict(StrEnum):
    SUPPORTED = "supported"
    BELOW_TARGET = "below_target"
    INCONCLUSIVE = "inconclusive"
    TOO_FEW = "too_few"


class Verifier(StrEnum):
    """On whose word a report counts as verified."""

    EXPERT = "expert"
    SOURCE = "source"
    IMPORTER = "importer"
