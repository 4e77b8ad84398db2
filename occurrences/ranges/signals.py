from dataclasses import dataclass

from django.dispatch import Signal


@dataclass(frozen=True)
class RangeChange:
    taxon_id: int
    # Categories, which may be equal. None means no range.
    before: str | None
    after: str | None
    # None if several reports changed, or none did.
    report_id: int | None


# Sent inside the transaction that stored the ranges, with `changes`: a RangeChange for each taxon
# whose counted records may have changed.
ranges_changed = Signal()
