"""When in the year a taxon is found."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.utils.dates import MONTHS, MONTHS_3

from occurrences.models import Taxon
from occurrences.models.rollup import UNKNOWN_MONTH, monthly_finds

FEWEST_FOR_A_SEASON = 12
SHARE_OF_PEAK_IN_SEASON = 0.2


@dataclass(frozen=True)
class Season:
    months: list[int]
    undated: int

    @classmethod
    def from_counts(cls, counts: Iterable[list[int]]) -> Season:
        total = [sum(month) for month in zip([0] * 13, *counts, strict=True)]
        return cls(total[1:], total[UNKNOWN_MONTH])

    @property
    def reports(self) -> int:
        return sum(self.months) + self.undated

    def includes(self, month: int) -> bool | None:
        """None means that there are too few reports to say."""
        if sum(self.months) < FEWEST_FOR_A_SEASON:
            return None
        return self.months[month - 1] >= SHARE_OF_PEAK_IN_SEASON * max(self.months)

    def bars(self) -> list[dict[str, object]]:
        peak = max(self.months)
        return [
            {"name": MONTHS[n], "short": MONTHS_3[n], "count": count, "gap": peak - count}
            | {"peak": peak}
            for n, count in enumerate(self.months, 1)
            if peak
        ]


def season_of(taxon: Taxon) -> Season:
    return Season.from_counts(monthly_finds(taxon.covered_ids()).values())
