"""How many taxa that are likely threatened have been recorded in each square."""

from collections import defaultdict
from typing import Any

from django.db.models import Func, Max, Min, QuerySet
from django.db.models.functions import Floor

from accounts.access import Viewer
from occurrences.models import Observation, Taxon
from occurrences.models.observation import PUBLIC_CELLS_PER_DEGREE
from occurrences.ranges.records import COUNTABLE, LEFT_OUT, range_sources
from occurrences.visibility import observations_for
from threats.models import ThreatVersion
from threats.selectors import CAVEAT, priorities, threat_table

PUBLIC_CELL = 1 / PUBLIC_CELLS_PER_DEGREE
# In degrees. Each is a part of a public cell, or holds whole ones.
SIZES = (0.05, PUBLIC_CELL, 1.0, 2.0, 5.0)
FEWEST_ACROSS = 12


def richness_for(
    viewer: Viewer, version: ThreatVersion | None, size: float | None
) -> dict[str, Any]:
    """Return squares as GeoJSON, from the places that the viewer is shown anyway.

    An invasive taxon is left out, and so is a subspecies whose species is here to count for it.
    """
    from occurrences.bulk import latitude_of, longitude_of

    likely = threat_table(version).filter(threatened=True, invasive=False)
    taxa = likely.exclude(species_key__in=Taxon.objects.values("key")).values_list("pk", flat=True)
    counts_for = {source: taxon for taxon, source in range_sources(list(taxa))}
    reports = observations_for(viewer).filter(COUNTABLE, ~LEFT_OUT, taxon__in=counts_for)
    axes = longitude_of("shown_point"), latitude_of("shown_point")
    size = size or _fitting_size(reports, *axes)
    if size < PUBLIC_CELL:
        reports = reports.filter(exact=True, obscured=False)  # type: ignore[misc]
    column, row = (Floor(axis / size) for axis in axes)
    squares = defaultdict(set)
    for x, y, source in reports.order_by().values_list(column, row, "taxon").distinct():
        squares[min(x, 180 / size - 1), min(y, 90 / size - 1)].add(counts_for[source])
    waiting = set(priorities(version).values_list("pk", flat=True))
    features = [
        {
            "type": "Feature",
            "geometry": _square(*corner, size),
            "properties": {"threatened": len(found), "unassessed": len(found & waiting)},
        }
        for corner, found in sorted(squares.items())
    ]
    return {"type": "FeatureCollection", "size": size, "note": CAVEAT, "features": features}


def _fitting_size(reports: QuerySet[Observation], x: Func, y: Func) -> float:
    spans = reports.aggregate(x=Max(x) - Min(x), y=Max(y) - Min(y))
    across = max(span or 0 for span in spans.values())
    return max((size for size in SIZES if size * FEWEST_ACROSS <= across), default=SIZES[0])


def _square(column: float, row: float, size: float) -> dict[str, Any]:
    steps = (0, 0), (1, 0), (1, 1), (0, 1), (0, 0)
    ring = [[round((column + x) * size, 6), round((row + y) * size, 6)] for x, y in steps]
    return {"type": "Polygon", "coordinates": [ring]}
