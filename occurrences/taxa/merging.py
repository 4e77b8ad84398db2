"""Renaming and merging. Reports keep their revision, so every verdict stands."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from fieldfare.errors import InputError
from fieldfare.names import clean_name, name_key
from occurrences.models import Observation
from occurrences.models.taxon import Checklist, Synonym, Taxon
from occurrences.signals import taxon_merged
from occurrences.taxa.changes import changing_taxa
from occurrences.taxa.matching import checklist_matches
from occurrences.taxa.naming import taxon_named, taxon_with
from occurrences.taxa.sensitivity import sensitivity_mark


def merge_target(name: str) -> Taxon:
    """Return the site's taxon of this name, or an unsaved one if only a checklist has it."""
    if Checklist.objects.exists() and not taxon_with(name):
        match = checklist_matches([clean_name(name)])[clean_name(name)]
        if not match.provisional and not taxon_with(match.name):
            return Taxon(name=match.name)
    return taxon_named(name)


def taxa_merge(*, sources: Sequence[Taxon], into: str) -> Taxon:
    """Make the sources' reports, names, photos, experts and maps those of the taxon `into`."""
    with changing_taxa() as touched:
        target = merge_target(into)
        for source in dict.fromkeys(sources):
            source.refresh_from_db()
            if source.merged_into or source == target:
                raise InputError(
                    _("%(name)s already means %(taxon)s.")
                    % {"name": source, "taxon": source.merged_into or target}
                )
            target = taxon_move(source, target.name)
        if target.members.exists() and target.modelling_groups.exists():
            raise InputError(_("That would put one modelling group inside another."))
        # The next checklist must not undo what a manager has decided against this one.
        if name_key(checklist_matches([target.name])[target.name].name) != target.key:
            Taxon.objects.filter(pk=target.pk).update(keep_name=True)
        touched.add(target.pk)
    target.refresh_from_db()
    return target


def taxon_move(taxon: Taxon, name: str) -> Taxon:
    """Merge a taxon into the one that has this name, or else rename it. Return what remains."""
    target = taxon_with(name)
    if target and target != taxon:
        _merge(taxon, target)
        return target
    taxon.provisional = False
    taxon_rename(taxon, name)
    return taxon


def taxon_rename(taxon: Taxon, name: str) -> None:
    old_name, old_key = taxon.name, taxon.key
    taxon.set_name(name)
    taxon.save()
    if taxon.key != old_key:
        taxon.synonyms.filter(key=taxon.key).delete()
        _inherit_name(taxon, old_name, old_key)


def _inherit_name(taxon: Taxon, name: str, key: str) -> None:
    Synonym.objects.create(taxon=taxon, name=name, key=key)
    Taxon.objects.filter(species_key=key).exclude(pk=taxon.pk).update(species_key=taxon.key)


def _merge(source: Taxon, target: Taxon) -> None:
    target.common_name = target.common_name or source.common_name
    target.group = target.group or source.group
    target.notes = "\n\n".join(dict.fromkeys(filter(None, (target.notes, source.notes))))
    target.invasive |= source.invasive
    target.save()

    Observation.objects.filter(taxon=source).update(taxon=target)
    source.synonyms.update(taxon=target)
    source.photos.update(taxon=target)
    target.scopes.add(*source.scopes.all())
    target.members.add(*source.members.exclude(pk=target.pk))
    target.modelling_groups.add(*source.modelling_groups.exclude(pk=target.pk))
    for relation in (source.scopes, source.members, source.modelling_groups):
        relation.clear()
    _inherit_name(target, source.name, source.key)
    Taxon.with_merged.filter(merged_into=source).update(merged_into=target)
    source.merged_into, source.key = target, f"merged:{source.pk}"
    source.save()

    if source.sensitive and not (target.sensitive and source.inherits_sensitivity):
        sensitivity_mark([target.pk])
        target.refresh_from_db()
    if target.sensitive:
        Observation.objects.filter(taxon=target, sensitive=False).update(sensitive=True)
    taxon_merged.send(Taxon, source=source, target=target)
