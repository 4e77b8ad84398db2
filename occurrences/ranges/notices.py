"""Telling managers that taxa's categories have changed."""

from collections.abc import Mapping

from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.notices import notify_managers
from occurrences.models import Taxon
from occurrences.ranges.causes import change_sentence
from occurrences.ranges.signals import RangeChange

TAXA_NAMED = 3


def categories_announce(changes: list[RangeChange]) -> None:
    """A first category is no news, nor is that of an invasive taxon."""
    moved = {c.taxon_id: c for c in changes if c.before and c.after and c.before != c.after}
    sentences = {}
    for taxon in Taxon.objects.filter(pk__in=moved, invasive=False).only("name"):
        change = moved[taxon.pk]
        sentences[taxon.pk] = change_sentence(taxon, change.before, change.after, change.report_id)
    taxa_announce(_("Preliminary criterion B category:"), sentences, one="range", many="ranges")


def taxa_announce(heading: str, sentences: Mapping[int, str], *, one: str, many: str) -> None:
    """Send one notice for all, given a sentence by taxon id. `one` and `many` are routes."""
    if not sentences:
        return
    lines = [heading, *list(sentences.values())[:TAXA_NAMED]]
    if len(sentences) > TAXA_NAMED:
        lines.append(_("Other taxa that changed: %s.") % f"{len(sentences) - TAXA_NAMED:,}")
    url = reverse(one, args=list(sentences)) if len(sentences) == 1 else reverse(many)
    notify_managers(" ".join(lines), url)
