"""Telling managers that reports have turned a prediction."""

from collections.abc import Mapping

from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models import Role, User
from accounts.notices import notify
from occurrences.models import Taxon
from threats.models import PredictionChange

TAXA_NAMED = 3


def changes_announce(
    before: Mapping[int, bool], after: Mapping[int, bool], causes: Mapping[int, set[int | None]]
) -> None:
    """Send one notice for all. A first prediction is no news, nor is that of an invasive taxon."""
    turned = [pk for pk in before if before[pk] != after.get(pk)]
    changes = PredictionChange.objects.bulk_create(
        PredictionChange(
            taxon=taxon,
            before=before[taxon.pk],
            after=after.get(taxon.pk),
            report_id=next(iter(causes[taxon.pk])) if len(causes[taxon.pk]) == 1 else None,
        )
        for taxon in Taxon.objects.filter(pk__in=turned, invasive=False).only("name")
    )
    if not changes:
        return
    lines = [_("Preliminary extinction risk:"), *map(str, changes[:TAXA_NAMED])]
    if len(changes) > TAXA_NAMED:
        lines.append(_("Other taxa that changed: %s.") % f"{len(changes) - TAXA_NAMED:,}")
    url = reverse("threat_changes")
    if len(changes) == 1:
        url = reverse("threat", args=[changes[0].taxon_id])
    for manager in User.objects.filter(role=Role.MANAGER, is_active=True):
        notify(manager, " ".join(lines), url)
