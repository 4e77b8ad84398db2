"""Telling managers that a criterion B category has changed."""

from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models import Role, User
from accounts.notices import notify
from occurrences.models import Taxon
from occurrences.ranges.signals import RangeChange

TAXA_NAMED = 3


def managers_notify(changes: list[RangeChange]) -> None:
    """Send one notice for all. A first category is no news, nor is that of an invasive taxon."""
    moved = {c.taxon_id: c for c in changes if c.before and c.after and c.before != c.after}
    if not (taxa := list(Taxon.objects.filter(pk__in=moved, invasive=False).only("name"))):
        return
    lines = [_sentence(taxon, moved[taxon.pk]) for taxon in taxa[:TAXA_NAMED]]
    if len(taxa) > TAXA_NAMED:
        lines.append(_("Other taxa that changed: %s.") % f"{len(taxa) - TAXA_NAMED:,}")
    text = " ".join([_("Preliminary criterion B category:"), *lines])
    url = reverse("range", args=[taxa[0].pk]) if len(taxa) == 1 else reverse("ranges")
    for manager in User.objects.filter(role=Role.MANAGER, is_active=True):
        notify(manager, text, url)


def _sentence(taxon: Taxon, change: RangeChange) -> str:
    line = (
        _("%(taxon)s went from %(before)s to %(after)s because of report %(report_id)s.")
        if change.report_id
        else _("%(taxon)s went from %(before)s to %(after)s.")
    )
    return line % {"taxon": taxon, **vars(change)}
