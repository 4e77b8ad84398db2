"""Modelling groups: several taxa that share one map, while each keeps its own reports."""

from collections import Counter
from collections.abc import Sequence

from django.utils.translation import gettext as _

from fieldfare.errors import InputError
from occurrences.models import Taxon
from occurrences.taxa.changes import changing_taxa, relations_settle
from occurrences.taxa.editing import checked_name
from occurrences.taxa.merging import taxon_rename
from occurrences.taxa.naming import taxon_with


def taxa_group(*, name: str, members: Sequence[Taxon] = ()) -> Taxon:
    """Make a group, or replace its members. With none given, it holds the genus of its name."""
    name = checked_name(name)
    with changing_taxa():
        group = taxon_with(name) or Taxon()
        group.keep_name, group.provisional, group.whole_genus = True, False, not members
        if group.pk:
            taxon_rename(group, name)
        else:
            group.set_name(name)
            group.save()
        group.members.set(member for member in members if member != group)
        relations_settle()
        _check(group)
        # The members' background is the group's too.
        if usual := Counter(group.members.values_list("group", flat=True)).most_common(1):
            Taxon.objects.filter(pk=group.pk, group="").update(group=usual[0][0])
    group.refresh_from_db()
    return group


def group_dissolve(group: Taxon) -> None:
    """Let the members go. The taxon stays, for its own reports and its maps."""
    with changing_taxa():
        if not group.members.exists():
            raise InputError(_("%(taxon)s is not a modelling group.") % {"taxon": group})
        Taxon.objects.filter(pk=group.pk).update(whole_genus=False)
        group.members.clear()


def _check(group: Taxon) -> None:
    if not group.members.exists():
        raise InputError(
            _("%(name)s is not a genus with species on this site, so name the group's members.")
            % {"name": group}
        )
    if inner := group.members.exclude(members=None).first():
        raise InputError(_("%(taxon)s is a group itself. Name its members.") % {"taxon": inner})
    if outer := group.modelling_groups.first():
        raise InputError(
            _("%(taxon)s is a member of %(group)s, so it cannot be a group.")
            % {"taxon": group, "group": outer}
        )
