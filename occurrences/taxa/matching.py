"""What the loaded checklists say of names."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

from fieldfare.names import name_key, parent_name
from occurrences.models.taxon import Checklist, ChecklistName, Taxon

# A synonym, then another checklist's synonym, then a subspecies, and room to spare.
MOST_STEPS = 6


@dataclass(frozen=True)
class Match:
    """The name to use. If it is provisional, `candidates` are what it may mean."""

    name: str
    provisional: bool = False
    candidates: tuple[str, ...] = ()
    common_name: str = ""


def checklist_matches(names: Iterable[str]) -> dict[str, Match]:
    """Follow synonyms and roll subspecies up. With no checklist, each name stays as it is."""
    matches = {name: Match(name) for name in names}
    checklists = Checklist.objects.in_bulk()
    if not checklists:
        return matches
    kept = set(Taxon.objects.filter(keep_name=True).values_list("key", flat=True))
    moving = set(matches)
    for _ in range(MOST_STEPS):
        current = {matches[name].name for name in moving}
        lookup = _Lookup(current, checklists)
        steps = {name: lookup.step(name) for name in current}
        for name in list(moving):
            before = matches[name].name
            matches[name] = after = steps[before]
            if after.name == before:
                moving.remove(name)
                # A name that the checklist led to is settled, though it may lack a row of its own.
                if before != name and not after.candidates:
                    matches[name] = replace(after, provisional=False)
            elif name_key(after.name) in kept and name_key(after.name) != name_key(before):
                moving.remove(name)
    return matches


class _Lookup:
    def __init__(self, names: set[str], checklists: dict[int, Checklist]) -> None:
        self.checklists = checklists
        keys = {name_key(each) for name in names for each in (name, parent_name(name) or name)}
        self.rows: dict[str, list[ChecklistName]] = defaultdict(list)
        for row in ChecklistName.objects.filter(key__in=keys).order_by("-checklist_id", "pk"):
            same = self.rows[row.key]
            if not same or same[0].checklist_id == row.checklist_id:
                same.append(row)

    def step(self, name: str) -> Match:
        key = name_key(name)
        rows = self.rows[key]
        if not rows:
            return self._unlisted(name)
        if own := self._accepted(key):
            species = parent_name(own.name) if self._rolls_up(own) else None
            return Match(species or own.name, common_name=own.common_name)
        meanings = {row.accepted for row in rows}
        candidates = tuple(sorted(meanings - {""}))
        is_genus_for_species = " " in key and " " not in name_key(rows[0].accepted)
        if len(meanings) > 1 or is_genus_for_species or all(row.doubtful for row in rows):
            return Match(name, True, candidates)
        return Match(candidates[0]) if candidates else Match(name, True)

    def _unlisted(self, name: str) -> Match:
        species = parent_name(name) or ""
        rows = self.rows[name_key(species)]
        if not rows:
            return Match(name, True)
        # When a species is renamed, only its typical subspecies is sure to go with it.
        is_typical = name.split()[-1] == species.split()[-1]
        if self._rolls_up(rows[0]) and (is_typical or self._accepted(rows[0].key)):
            return Match(species)
        return Match(name, True, tuple(sorted({row.accepted for row in rows} - {""})))

    def _accepted(self, key: str) -> ChecklistName | None:
        return next((row for row in self.rows[key] if name_key(row.accepted) == key), None)

    def _rolls_up(self, row: ChecklistName) -> bool:
        return self.checklists[row.checklist_id].rolls_up
