"""A manager's own additions and edits."""

from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _

from fieldfare.errors import InputError
from fieldfare.names import LONGEST_NAME, clean_name, name_key
from occurrences.models import Observation
from occurrences.models.taxon import Synonym, Taxon
from occurrences.taxa.changes import changing_taxa
from occurrences.taxa.matching import checklist_matches
from occurrences.taxa.merging import taxon_rename
from occurrences.taxa.naming import taxon_with
from occurrences.taxa.sensitivity import sensitivity_lift, sensitivity_mark

LONGEST_NOTES = 20_000
MOST_SYNONYMS = 1000


def checked_name(name: str) -> str:
    if len(name) > LONGEST_NAME or not any(map(str.isalpha, name_key(name))):
        raise InputError(_("A name needs letters, and at most %d characters.") % LONGEST_NAME)
    return clean_name(name)


def taxon_save(
    taxon: Taxon | None,
    *,
    name: str | None = None,
    synonyms: Sequence[str] | None = None,
    sensitive: bool | None = None,
    **details: Any,
) -> Taxon:
    """Add a taxon, or change what is given of one. `details` are its plain fields."""
    with changing_taxa() as touched:
        taxon = Taxon.objects.get(pk=taxon.pk) if taxon else Taxon()
        for field, value in details.items():
            setattr(taxon, field, value)
        if not taxon.pk:
            touched.update(_add(taxon, checked_name(name or "")))
        else:
            taxon.save()
        if synonyms is not None:
            _set_synonyms(taxon, synonyms)
        if name is not None or "keep_name" in details:
            _rename(taxon, taxon.name if name in (None, taxon.name) else checked_name(name or ""))
        if sensitive and not taxon.sensitive:
            sensitivity_mark([taxon.pk])
        elif sensitive is False and taxon.sensitive and taxon.pk not in touched:
            sensitivity_lift(taxon)
    taxon.refresh_from_db()
    return taxon


def _add(taxon: Taxon, name: str) -> list[int]:
    """Store a new taxon. Return it and its former owner if a synonym has been split off."""
    taxon.set_name(name)
    owner = taxon_with(name)
    if not owner:
        taxon.save()
        return []
    if owner.key == taxon.key:
        raise InputError(_("%(taxon)s is on the site already.") % {"taxon": owner})
    if not taxon.keep_name:
        raise _means_another(name, owner.name)
    taxon.group, taxon.sensitive = taxon.group or owner.group, owner.sensitive
    taxon.save()
    taxon.scopes.set(owner.scopes.all())
    owner.synonyms.filter(key=taxon.key).delete()
    as_imported = Observation.objects.filter(taxon=owner, revision=1)
    given = as_imported.values_list("source_taxon", flat=True).distinct()
    spellings = [spelling for spelling in given if name_key(spelling) == taxon.key]
    as_imported.filter(source_taxon__in=spellings).update(taxon=taxon)
    return [taxon.pk, owner.pk]


def _rename(taxon: Taxon, name: str) -> None:
    _refuse_if_taken(name, taxon)
    match = checklist_matches([name])[name]
    if name_key(match.name) != name_key(name) and not taxon.keep_name:
        raise _means_another(name, match.name)
    taxon.provisional = match.provisional and not taxon.keep_name
    taxon_rename(taxon, name)


def _set_synonyms(taxon: Taxon, names: Sequence[str]) -> None:
    if len(names) > MOST_SYNONYMS:
        raise InputError(_("A taxon can have at most %d other names.") % MOST_SYNONYMS)
    wanted = {name_key(name): checked_name(name) for name in names}
    wanted.pop(taxon.key, None)
    taxon.synonyms.exclude(key__in=wanted).delete()
    for key in set(wanted) - set(taxon.synonyms.values_list("key", flat=True)):
        _refuse_if_taken(wanted[key], taxon)
        Synonym.objects.create(taxon=taxon, name=wanted[key], key=key)


def _refuse_if_taken(name: str, taxon: Taxon) -> None:
    if (owner := taxon_with(name)) and owner != taxon:
        raise InputError(
            _("%(name)s is a name of %(taxon)s. If they are the same, merge the two.")
            % {"name": name, "taxon": owner.label}
        )


def _means_another(name: str, other: str) -> InputError:
    return InputError(
        _("%(name)s counts as %(other)s. Use that, or choose to keep this name.")
        % {"name": name, "other": other}
    )
