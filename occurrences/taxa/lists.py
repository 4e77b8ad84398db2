"""Loading checklists and lists of sensitive taxa."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from django.db import connection, transaction
from django.utils.translation import gettext as _

from fieldfare.checklists import read_names
from fieldfare.errors import InputError
from fieldfare.names import name_key
from fieldfare.progress import Progress, part_of, silent
from occurrences.bulk import copy_in
from occurrences.locks import Lock
from occurrences.models.taxon import Checklist, ChecklistName, Taxon
from occurrences.taxa.changes import changing_taxa
from occurrences.taxa.matching import Match, checklist_matches
from occurrences.taxa.merging import taxon_move
from occurrences.taxa.naming import taxa_by_key, taxa_ensure
from occurrences.taxa.sensitivity import sensitivity_mark
from occurrences.taxa.suggestions import names_suggested

MOST_SENSITIVE = 100_000
NAMES_PER_WRITE = 100_000
# Beyond this many unmatched names, the list of provisional taxa has the suggestions.
MOST_SUGGESTED = 100


@dataclass
class Outcome:
    names: int
    unmatched: list[dict[str, Any]] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    def note_unmatched(self, names: list[str]) -> None:
        suggested = names_suggested(names[:MOST_SUGGESTED])
        self.unmatched = [{"name": name, "suggestions": suggested.get(name, [])} for name in names]

    def _unmatched_lines(self) -> list[str]:
        with_advice = _("%(name)s: did you mean %(others)s?")
        return [
            with_advice % {"name": each["name"], "others": " or ".join(each["suggestions"])}
            if each["suggestions"]
            else each["name"]
            for each in self.unmatched
        ]


@dataclass
class ChecklistOutcome(Outcome):
    renamed: dict[str, str] = field(default_factory=dict)
    merged: dict[str, str] = field(default_factory=dict)

    def summary(self) -> list[str]:
        lines = [_("Names loaded: %s.") % f"{self.names:,}"]
        for text, moves in (
            (_("%(old)s is now called %(new)s."), self.renamed),
            (_("%(old)s is merged into %(new)s."), self.merged),
        ):
            lines += [text % {"old": old, "new": new} for old, new in moves.items()]
        if self.unmatched:
            lines.append(_("Provisional, as no checklist settles them: %d.") % len(self.unmatched))
        return lines + list(islice(self._unmatched_lines(), MOST_SUGGESTED))


@dataclass
class SensitiveOutcome(Outcome):
    matched: int = 0

    def summary(self) -> list[str]:
        lines = [_("Names read: %(names)d. Matched and now sensitive: %(matched)d.") % vars(self)]
        if self.unmatched:
            lines.append(
                _(
                    "These match no taxon or checklist name for certain. Reports are hidden only "
                    "if they come under just these names, so check them:"
                )
            )
        return lines + self._unmatched_lines()


def checklist_load(
    *, path: Path, roll_up: bool = True, encoding: str | None = None, progress: Progress = silent
) -> ChecklistOutcome:
    """Store a checklist in place of any with the same file name, and apply it to the taxa."""
    progress(0, _("Reading %s") % path.name)
    names = read_names(path, encoding)
    outcome = ChecklistOutcome(len(names))
    with transaction.atomic():
        Lock.NAMES.hold()
        Checklist.objects.filter(file_name=path.name).delete()
        checklist = Checklist.objects.create(file_name=path.name, size=len(names), rolls_up=roll_up)
        table = ChecklistName._meta.db_table
        for start in range(0, len(names), NAMES_PER_WRITE):
            progress(0.3 + 0.5 * start / len(names), _("Storing the names"))
            copy_in(table, names[start : start + NAMES_PER_WRITE].assign(checklist_id=checklist.pk))
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE {table}")
        with changing_taxa() as touched:
            _apply(outcome, touched, part_of(progress, 0.8, 1))
    provisional = Taxon.objects.filter(provisional=True).values_list("name", flat=True)
    outcome.note_unmatched(list(provisional))
    return outcome


def _apply(outcome: ChecklistOutcome, touched: set[int], progress: Progress) -> None:
    taxa = list(Taxon.objects.filter(keep_name=False))
    matches = checklist_matches(taxon.name for taxon in taxa)
    for done, taxon in enumerate(taxa):
        progress(done / len(taxa), _("Matching the site's taxa"))
        old, match = taxon.name, matches[taxon.name]
        if match.name != old:
            taxon.refresh_from_db()
            remaining = taxon_move(taxon, match.name)
            (outcome.renamed if remaining == taxon else outcome.merged)[old] = remaining.name
            touched.add(remaining.pk)
        if match.common_name and not taxon.common_name:
            unnamed = Taxon.objects.filter(pk=taxon.pk, common_name="")
            unnamed.update(common_name=match.common_name)
    _mark_provisional(matches.values())


def checklist_remove(*, checklist_id: int) -> None:
    """Forget a checklist's names. The renames and merges that it made stay."""
    with changing_taxa():
        Checklist.objects.filter(pk=checklist_id).delete()
        names = Taxon.objects.filter(keep_name=False).values_list("name", flat=True)
        _mark_provisional(checklist_matches(names).values())


def _mark_provisional(matches: Iterable[Match]) -> None:
    unsettled = [name_key(match.name) for match in matches if match.provisional]
    Taxon.objects.filter(provisional=True).update(provisional=False)
    Taxon.objects.filter(key__in=unsettled, keep_name=False).update(provisional=True)


def sensitive_load(
    *, path: Path, encoding: str | None = None, progress: Progress = silent
) -> SensitiveOutcome:
    """Mark each listed taxon, adding those that have no reports yet. It never unmarks one."""
    progress(0, _("Reading %s") % path.name)
    rows = read_names(path, encoding).drop_duplicates("key")
    if len(rows) > MOST_SENSITIVE:
        raise InputError(f"{path.name}: it has more than {MOST_SENSITIVE:,} names.")
    progress(0.3, _("Hiding the reports"))
    with changing_taxa():
        known = taxa_by_key(rows["key"].tolist())
        by_common_name = defaultdict(list)
        for pk, common in Taxon.objects.exclude(common_name="").values_list("pk", "common_name"):
            by_common_name[name_key(common)].append(pk)
        is_common = rows["key"].isin(set(by_common_name) - set(known))
        scientific = rows[~is_common]
        taxa = taxa_ensure(scientific[["name", "common_name"]].assign(group="").to_numpy())
        sensitivity_mark(
            [taxon.pk for taxon in taxa.values()]
            + [pk for key in rows["key"] for pk in by_common_name[key]]
        )
        unmatched = _unmatched(taxa, set(known))
    outcome = SensitiveOutcome(len(rows), matched=len(rows) - len(unmatched))
    outcome.note_unmatched(unmatched)
    return outcome


def _unmatched(taxa: dict[str, Taxon], known: set[str]) -> list[str]:
    if Checklist.objects.exists():
        return [name for name, taxon in taxa.items() if taxon.provisional]
    # With no checklist, only a report shows that a name is spelt as the records spell it.
    new = [taxon.pk for taxon in taxa.values() if taxon.key not in known and not taxon.keep_name]
    Taxon.objects.filter(pk__in=new, synonyms=None).update(provisional=True)
    unused = set(Taxon.objects.filter(provisional=True, observation=None))
    return [name for name, taxon in taxa.items() if taxon in unused]
