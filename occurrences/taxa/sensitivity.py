"""Which taxa are sensitive, and hiding their reports."""

from collections import defaultdict
from collections.abc import Collection

from django.db.models import F, Q
from django.utils.translation import gettext as _

from accounts.audit import Change, audit
from fieldfare.errors import InputError
from fieldfare.names import name_key
from occurrences.models import Observation
from occurrences.models.taxon import ChecklistName, Synonym, Taxon
from occurrences.signals import observations_changed


def sensitivity_mark(taxon_ids: Collection[int]) -> None:
    """Mark taxa and hide their reports. Call it while `changing_taxa`, as the others here."""
    new = Taxon.objects.filter(pk__in=taxon_ids, sensitive=False).values_list("name", flat=True)
    audit(Change.SETTING, "Sensitive species", dict.fromkeys(new, False), dict.fromkeys(new, True))
    _hide(taxon_ids, inherited=False)


def sensitivity_spread() -> None:
    if marked := _marked():
        _hide(_reach(marked), inherited=True)
        merged = Taxon.with_merged.filter(merged_into__sensitive=True, sensitive=False)
        merged.update(sensitive=True)


def sensitivity_lift(taxon: Taxon) -> None:
    """Unmark a taxon and what it made sensitive. Show the reports that never were anything else."""
    marked = _marked()
    remaining = _reach(marked - {taxon.pk})
    if taxon.pk in remaining:
        raise InputError(
            _("%(taxon)s is sensitive because %(cause)s is. Unmark that first.")
            % {"taxon": taxon, "cause": Taxon.objects.get(pk=remaining[taxon.pk])}
        )
    audit(Change.SETTING, "Sensitive species", {taxon.name: True}, {taxon.name: False})
    freed = {taxon.pk, *_reach(marked)} - set(remaining)
    Taxon.with_merged.filter(Q(pk__in=freed) | Q(merged_into__in=freed)).update(
        sensitive=False, inherits_sensitivity=False
    )
    reports = Observation.objects.filter(taxon__in=freed)
    # A source can rename a reviewed report without making a new revision.
    as_first_stored = (
        Q(reviews=None) | Q(changed_by_import=None) | Q(changed_by_import=F("created_by_import"))
    )
    reports.filter(as_first_stored, revision=1, sensitive=True).update(sensitive=False)
    observations_changed.send(Observation, observations=reports)


def _marked() -> set[int]:
    marked = Taxon.objects.filter(sensitive=True, inherits_sensitivity=False)
    return set(marked.values_list("pk", flat=True))


def _hide(taxon_ids: Collection[int], *, inherited: bool) -> None:
    taxa = Taxon.objects.filter(pk__in=taxon_ids)
    new = dict(taxa.filter(sensitive=False).values_list("pk", "name"))
    (taxa.filter(pk__in=new) if inherited else taxa).update(
        sensitive=True, inherits_sensitivity=inherited
    )
    if not new:
        return
    names = [*new.values(), *Synonym.objects.filter(taxon__in=new).values_list("name", flat=True)]
    # A report stays its source's identification too, whatever an expert has called it since.
    reports = Observation.objects.filter(Q(taxon__in=new) | Q(source_taxon__in=names))
    if reports.filter(sensitive=False).update(sensitive=True):
        observations_changed.send(Observation, observations=reports)


def _reach(marked: set[int]) -> dict[int, int]:
    """Return each taxon that the marked ones make sensitive, with the one that is the cause."""
    own_keys = dict(Taxon.objects.order_by().values_list("pk", "key"))
    keys = [*own_keys.items(), *Synonym.objects.order_by().values_list("taxon", "key")]
    memberships = list(Taxon.members.through.objects.values_list("from_taxon", "to_taxon"))

    genera = {key: pk for pk, key in keys if pk in marked and " " not in key}
    causes = {pk: genera[genus] for pk, key in keys if (genus := key.partition(" ")[0]) in genera}
    causes |= {member: group for group, member in memberships if group in marked}
    causes |= {pk: pk for pk in marked}

    # A synonym below species rank says nothing of the species that it was once put in.
    species = {
        _species_of(key): causes[pk]
        for pk, key in keys
        if pk in causes and key in (own_keys[pk], _species_of(key))
    }
    for pk, key in [*own_keys.items(), *_possible_meanings()]:
        if cause := species.get(_species_of(key)) or genera.get(key.partition(" ")[0]):
            causes.setdefault(pk, cause)
    # A group's map would give away its members' sites.
    return {group: causes[member] for group, member in memberships if member in causes} | causes


def _species_of(key: str) -> str:
    words = [word for word in key.split() if word not in ("cf.", "aff.")]
    return key if len(words) < 2 or words[1].endswith(".") else " ".join(words[:2])


def _possible_meanings() -> list[tuple[int, str]]:
    """Return each provisional taxon with the key of each name that it may turn out to mean."""
    taxa = defaultdict(set)
    for pk, key in Taxon.objects.filter(provisional=True).values_list("pk", "key"):
        taxa[key].add(pk)
        taxa[_species_of(key)].add(pk)
    rows = ChecklistName.objects.filter(key__in=taxa).exclude(accepted="")
    return [
        (pk, name_key(accepted))
        for key, accepted in rows.values_list("key", "accepted")
        for pk in taxa[key]
    ]
