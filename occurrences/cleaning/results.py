"""The stored flags, for the taxa whose reports have not changed since they were checked."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import BigIntegerField, Count, F, Func, Q, QuerySet, Sum
from django.utils.translation import gettext as _

from fieldfare.cleaning.levels import LEVELS, Flag, flags_of
from occurrences.models import (
    CleanedTaxon,
    CleaningFlags,
    Institution,
    NativeRange,
    Observation,
    Status,
    StudyArea,
    Taxon,
)

REPORTS_WHILE_WAITING = 20_000
CHECKED = Q(status__in=[Status.UNVERIFIED, Status.VERIFIED], taxon__isnull=False)
# Of all that flags depend on. Unlike a signal, it cannot miss a change.
_ROW_HASH = Func(
    *("id", "status", "voucher", "wild", "finding", "abundance", "first_day", "last_day"),
    *(Func("point", function=axis) for axis in ("ST_X", "ST_Y")),
    template="hash_record_extended(ROW(%(expressions)s), 0)",
    output_field=BigIntegerField(),
)


@dataclass(frozen=True)
class Checks:
    current: list[CleanedTaxon]
    # Not yet saved, and with no counts.
    due: list[CleanedTaxon]

    @property
    def waiting(self) -> int:
        return sum(check.reports for check in self.due)

    @cached_property
    def tally(self) -> dict[str, Any]:
        sets: Counter[str] = Counter()
        for check in self.current:
            sets.update(check.counts)
        return {
            "checked": sum(check.reports for check in self.current),
            "waiting": self.waiting,
            "flags": {flag.key: _having(sets, flag) for flag in Flag},
            "left_out": {level: _having(sets, flags_of(level)) for level in LEVELS},
            "not_run": steps_not_run(LEVELS[-1]),
            "taxa": [
                {
                    "id": check.pk,
                    "taxon": check.taxon.name,
                    "checked": check.reports,
                    "flags": {f.key: n for f in Flag if (n := _having(check.counts, f))},
                }
                for check in self.current
            ],
        }

    def flagged(self, flags: Flag, taxon: int | None = None) -> QuerySet[CleaningFlags]:
        """Return the reports that have any of these flags, latest first."""
        taxa = [check.pk for check in self.current if taxon in (None, check.pk)]
        rows = CleaningFlags.objects.alias(shared=F("flags").bitand(flags.value))
        return rows.filter(taxon__in=taxa, shared__gt=0).order_by("-pk")


def checks() -> Checks:
    reports = Observation.objects.filter(CHECKED).values_list("taxon")
    now = {row[0]: row[1:] for row in reports.annotate(Count("id"), digest=Sum(_ROW_HASH))}
    stored = CleanedTaxon.objects.in_bulk()
    areas = list(StudyArea.objects.order_by("pk").values_list("pk", flat=True))
    result = Checks([], [])
    for taxon in Taxon.with_merged.filter(pk__in=now).only("name", "key"):
        count, digest = now[taxon.pk]
        # Its name decides its native range, and the study areas what is land.
        fingerprint = f"{digest} {taxon.key} {areas}"
        check = CleanedTaxon(taxon=taxon, fingerprint=fingerprint, reports=count, counts={})
        if (last := stored.get(taxon.pk)) and last.fingerprint == fingerprint:
            check.counts = last.counts
            result.current.append(check)
        else:
            result.due.append(check)
    return result


def latest_checks() -> Checks:
    """Catch up with the changes at once if that is quick, and otherwise leave them to a job."""
    found = checks()
    if 0 < found.waiting <= REPORTS_WHILE_WAITING:
        from occurrences.cleaning.services import records_clean

        return records_clean()
    return found


def steps_not_run(level: str) -> list[str]:
    """Say, in a sentence each, which of a level's tests lack their file."""
    flags, lines = flags_of(level), []
    if Flag.INSTITUTION in flags and not Institution.objects.exists():
        lines.append(_("The test for institutions did not run: no file of them has been loaded."))
    if Flag.OUTSIDE_RANGE in flags and not NativeRange.objects.exists():
        lines.append(_("The test of native ranges did not run: no file of them has been loaded."))
    return lines


def _having(counts: dict[str, int], flags: Flag) -> int:
    return sum(count for bits, count in counts.items() if int(bits) & flags.value)
