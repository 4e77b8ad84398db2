"""From a name, however it is spelt, to the site's taxon."""

from collections.abc import Collection, Iterable

from django.db import transaction
from django.utils.translation import gettext as _

from fieldfare.errors import InputError
from fieldfare.names import name_key
from occurrences.locks import Lock
from occurrences.models.taxon import Synonym, Taxon
from occurrences.taxa.changes import descriptions_changed, relations_settle
from occurrences.taxa.matching import checklist_matches
from occurrences.taxa.search import taxa_matching


def taxa_by_key(keys: Collection[str]) -> dict[str, Taxon]:
    """Return the taxon that has each key, as its name or as a synonym."""
    synonyms = dict(Synonym.objects.filter(key__in=keys).values_list("key", "taxon"))
    by_id = Taxon.objects.in_bulk(synonyms.values())
    named = {taxon.key: by_id.get(taxon.pk, taxon) for taxon in Taxon.objects.filter(key__in=keys)}
    return {key: by_id[pk] for key, pk in synonyms.items()} | named


def taxon_with(name: str) -> Taxon | None:
    return next(iter(taxa_by_key([name_key(name)]).values()), None)


def taxon_named(name: str) -> Taxon:
    """Find a taxon by its scientific name or a synonym, or by a common name that no other has."""
    if taxon := taxon_with(name):
        return taxon
    match = checklist_matches([name])[name]
    if taxon := taxon_with(match.name):
        return taxon
    common = list(Taxon.objects.exclude(common_name="").filter(common_name__iexact=name.strip()))
    if len(common) == 1:
        return common[0]
    if several := [*map(str, common), *match.candidates]:
        raise InputError(
            _("%(name)s may mean: %(names)s. Give the one that you mean.")
            % {"name": name, "names": ", ".join(several)}
        )
    message = _("There is no taxon named %(name)s.") % {"name": name}
    if near := " or ".join(map(str, taxa_matching(name, limit=3))):
        message += " " + _("Did you mean %(names)s?") % {"names": near}
    raise InputError(message)


@transaction.atomic
def taxa_ensure(described: Iterable[tuple[str, str, str]]) -> dict[str, Taxon]:
    """Return the taxon of each (name, common name, group), adding what the site lacks."""
    rows = list(described)
    keys = {name: name_key(name) for name, _, _ in rows}
    Lock.NAMES.hold()
    taxa = taxa_by_key(keys.values())
    if new := {key: name for name, key in reversed(keys.items()) if key not in taxa}:
        _add(new)
        relations_settle()
        taxa = taxa_by_key(keys.values())

    filled, ungrouped = set(), [taxon for taxon in taxa.values() if not taxon.group]
    for name, common, group in rows:
        taxon = taxa[keys[name]]
        if (common and not taxon.common_name) or (group and not taxon.group):
            taxon.common_name, taxon.group = taxon.common_name or common, taxon.group or group
            filled.add(taxon)
    Taxon.objects.bulk_update(filled, ["common_name", "group"], batch_size=200)
    descriptions_changed([taxon.pk for taxon in ungrouped if taxon.group])
    return {name: taxa[key] for name, key in keys.items()}


def _add(names: dict[str, str]) -> None:
    """Store the taxon that the checklists give for each name, and the name as its synonym."""
    matches = checklist_matches(names.values())
    meant = {key: name_key(matches[name].name) for key, name in names.items()}
    taxa, new = taxa_by_key(meant.values()), []
    for key, name in names.items():
        if meant[key] not in taxa:
            match = matches[name]
            taxon = Taxon(provisional=match.provisional, common_name=match.common_name)
            taxon.set_name(match.name)
            new.append(taxa.setdefault(meant[key], taxon))
    Taxon.objects.bulk_create(new)
    Synonym.objects.bulk_create(
        Synonym(taxon=taxa[meant[key]], name=name, key=key)
        for key, name in names.items()
        if key not in taxa
    )
