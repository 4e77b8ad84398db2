"""What is worth looking for at a place."""

from collections import Counter
from dataclasses import dataclass

from django.contrib.auth.models import AnonymousUser
from django.contrib.gis.geos import Point
from django.urls import reverse
from django.utils import timezone

from occurrences.models import Finding, Prompt, Status, Taxon
from occurrences.models.rollup import monthly_finds
from occurrences.places import shown_near
from occurrences.visibility import observations_for
from portal.public.habitat import has_habitat_at, public_versions
from portal.public.season import Season

RADIUS_KM = 5
LATEST_REPORTS = 200
MOST_SUGGESTIONS = 20


@dataclass(frozen=True)
class Suggestion:
    taxon: Taxon
    habitat: bool
    reports: int
    in_season: bool | None

    @property
    def report_url(self) -> str:
        """A report that starts here is guided, and so never tests the map that suggested it."""
        return f"{reverse('report_new')}?taxon={self.taxon.pk}&prompt={Prompt.MAP.value}"


def likely_near(place: Point, month: int | None = None) -> list[Suggestion]:
    """Use only what a visitor can see anyway: public maps, and reports that are not obscured."""
    versions = public_versions().filter(area__boundary__intersects=place)
    with_habitat = {version.taxon_id for version in versions if has_habitat_at(version, place)}
    finds = observations_for(AnonymousUser()).filter(
        shown_near(place, RADIUS_KM),
        hidden=False,
        status=Status.VERIFIED,
        finding__in=[Finding.FOUND, Finding.TREATED],
    )
    reported = Counter(finds.order_by("-pk").values_list("taxon", flat=True)[:LATEST_REPORTS])
    ids = with_habitat | {pk for pk in reported if pk}
    counts = monthly_finds(ids)
    month = month or timezone.localdate().month
    suggestions = [
        Suggestion(
            taxon,
            taxon.pk in with_habitat,
            reported[taxon.pk],
            Season.from_counts([counts[taxon.pk]]).includes(month),
        )
        for taxon in Taxon.objects.filter(pk__in=ids).prefetch_related("photos")
    ]
    suggestions.sort(key=lambda s: (s.in_season is False, not s.habitat, -s.reports))
    return suggestions[:MOST_SUGGESTIONS]
