"""How many taxa that are likely threatened have been recorded in each square."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from accounts.access import Viewer
from occurrences.models import Taxon
from occurrences.models.observation import PUBLIC_CELLS_PER_DEGREE
from occurrences.ranges.records import COUNTABLE, LEFT_OUT, range_sources
from occurrences.ranges.squares import SQUARE_DEGREES, Square, square_of, squares_of
from occurrences.visibility import observations_for
from threats.models import ThreatVersion
from threats.table import CAVEAT, priorities, threat_table

PUBLIC_CELL = 1 / PUBLIC_CELLS_PER_DEGREE
# In degrees. Each is a part of a public cell, or holds whole ones.
SIZES = (SQUARE_DEGREES, PUBLIC_CELL, 1.0, 2.0, 5.0)
FEWEST_ACROSS = 12


def richness_for(
    viewer: Viewer, version: ThreatVersion | None, size: float | None
) -> dict[str, Any]:
    """Return squares as GeoJSON, from the places that the viewer is shown anyway.

    An invasive taxon is left out, and so is a subspecies whose species is here to count for it.
    """
    likely = threat_table(version).filter(threatened=True, invasive=False)
    taxa = likely.exclude(species_key__in=Taxon.objects.values("key")).values_list("pk", flat=True)
    recorded = squares_of(taxon_ids := list(taxa))
    size = size or _fitting_size([square for own in recorded.values() for square in own])
    if size < PUBLIC_CELL:
        for taxon, square in _hidden_but_shown_to(viewer, taxon_ids):
            recorded.setdefault(taxon, []).append(square)
    squares, across = defaultdict(set), round(size / SQUARE_DEGREES)
    last_column, last_row = 180 / size - 1, 90 / size - 1
    for taxon, own in recorded.items():
        for column, row, hidden in own:
            if size >= PUBLIC_CELL or not hidden:
                squares[min(column // across, last_column), min(row // across, last_row)].add(taxon)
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


def _hidden_but_shown_to(viewer: Viewer, taxon_ids: list[int]) -> Iterator[tuple[int, Square]]:
    counts_for = {source: taxon for taxon, source in range_sources(taxon_ids)}
    reports = observations_for(viewer).filter(COUNTABLE, ~LEFT_OUT, taxon__in=counts_for)
    shown = reports.filter(hidden=True, exact=True, obscured=False).order_by()  # type: ignore[misc]
    for source, column, row in shown.values_list("taxon", *square_of("shown_point")).distinct():
        yield counts_for[source], (int(column), int(row), False)


def _fitting_size(squares: list[Square]) -> float:
    axes = list(zip(*squares, strict=True))[:2]
    across = SQUARE_DEGREES * max((max(axis) - min(axis) for axis in axes), default=0)
    return max((size for size in SIZES if size * FEWEST_ACROSS <= across), default=SIZES[0])


def _square(column: float, row: float, size: float) -> dict[str, Any]:
    steps = (0, 0), (1, 0), (1, 1), (0, 1), (0, 0)
    ring = [[round((column + x) * size, 6), round((row + y) * size, 6)] for x, y in steps]
    return {"type": "Polygon", "coordinates": [ring]}
