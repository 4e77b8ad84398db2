"""What an unsettled name may mean. Only a manager ever applies one of these."""

from collections.abc import Collection

from django.db.models import Q
from rapidfuzz import process
from rapidfuzz.distance import OSA

from fieldfare.names import name_key
from occurrences.models.taxon import EPITHET, ChecklistName, Synonym, Taxon
from occurrences.taxa.matching import checklist_matches

NEAR_MISSES = 3
LEAST_LIKENESS = 0.8
SAME_START = 4


def names_suggested(names: Collection[str]) -> dict[str, list[str]]:
    """Return each name's candidates in the checklists, or else its near misses."""
    pool = _pool([name_key(name) for name in names]) if names else {}
    keys = list(pool)
    near = {name: [pool[key] for key in _nearest(name_key(name), keys)] for name in names}
    matches = checklist_matches({*names, *(miss for misses in near.values() for miss in misses)})
    return {
        name: list(matches[name].candidates)
        or list(dict.fromkeys(m.name for miss in misses if (m := matches[miss]).name != name))
        for name, misses in near.items()
    }


def _nearest(key: str, keys: list[str]) -> list[str]:
    found = process.extract(
        key,
        keys,
        scorer=OSA.normalized_similarity,
        score_cutoff=LEAST_LIKENESS,
        limit=NEAR_MISSES + 1,
    )
    return [other for other, _, _ in found if other != key][:NEAR_MISSES]


def _pool(keys: list[str]) -> dict[str, str]:
    """Return, by key, the names that start as one of these does or share its epithet."""
    alike = Q(epithet__in={key.split()[1] for key in keys if " " in key})
    for start in {key[:SAME_START] for key in keys}:
        alike |= Q(key__startswith=start)
    sources = (
        ChecklistName.objects.alias(epithet=EPITHET).values_list("key", "name"),
        Synonym.objects.alias(epithet=EPITHET).values_list("key", "name"),
        Taxon.objects.alias(epithet=EPITHET).filter(provisional=False).values_list("key", "name"),
    )
    return {key: name for source in sources for key, name in source.filter(alike).order_by()}
