"""The reports that a map draws. The work depends on the screen, not on how many there are."""

import math
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL

from accounts.access import Viewer, has_role
from accounts.models import Role
from occurrences.bulk import latitude_of, longitude_of
from occurrences.filters import ReportFilter
from occurrences.models import Finding, Status
from occurrences.models.observation import MAP_KEY, PUBLIC_CELLS_PER_DEGREE
from occurrences.places import box, shown_in

MOST_LATEST = 1000
MOST_TAXA_WALKED = 30
FEWEST_SQUARES_ACROSS = 32
KEY_BITS = 24  # for each axis, as in the database's map_key()
BLOCK_BITS = 2  # a walk starts from each block of 4 × 4 squares

# Finds the first report in a block, jumps to the start of the next square, and repeats.
WALK = """
    WITH RECURSIVE found(next, stop, status, taxon, x, y, id) AS (
        SELECT start, start + %s, status, taxon, NULL::float8, NULL::float8, NULL::bigint
        FROM generate_series(%s::int, %s::int) c, generate_series(%s::int, %s::int) r,
            map_key(%s, c * %s::float8 - 180, r * %s::float8 - 90) start,
            unnest(%s::varchar[]) status, unnest(%s::bigint[]) taxon
        UNION ALL
        SELECT (first.key | %s) + 1, stop, status, taxon, first.x, first.y, first.id
        FROM found, LATERAL ({first}) first(key, x, y, id)
    )
    SELECT x, y, status, id FROM found WHERE id IS NOT NULL
"""


class View(NamedTuple):
    west: float
    south: float
    east: float
    north: float

    def with_cells(self) -> View:
        """Widen the view to the centre of each public cell that reaches into it."""
        half = 0.5 / PUBLIC_CELLS_PER_DEGREE
        return View(self.west - half, self.south - half, self.east + half, self.north + half)


class Mark(NamedTuple):
    longitude: float
    latitude: float
    status: str
    report: int
    exact: bool


def map_points(viewer: Viewer, chosen: ReportFilter, view: View) -> dict[str, Any]:
    """Return what `clusters` does, but with one real report for each point."""
    given = {name: value for name, value in chosen.form.cleaned_data.items() if value}
    statuses = [given["status"]] if "status" in given else [Status.UNVERIFIED, Status.VERIFIED]
    reports = chosen.qs
    if "finding" not in given:
        reports = reports.exclude(finding=Finding.NOT_FOUND)
    taxa = given["taxon"].covered_ids() if "taxon" in given else []

    marks = []
    if given.keys() <= {"taxon", "status"} and len(taxa) <= MOST_TAXA_WALKED:
        marks += _one_per_square(reports, view, statuses, taxa, hidden=False)
        marks += _one_per_square(reports, view.with_cells(), statuses, taxa, hidden=True)
        reports = _hidden_but_shown_to(viewer, reports)
    latest = _latest(reports.filter(status__in=statuses), view)
    points = {_drawn(mark) for mark in marks + latest}
    return {"points": sorted(points), "partial": len(latest) == MOST_LATEST}


def _drawn(mark: Mark) -> tuple[float, float, int, str, int]:
    place = round(mark.longitude, 6), round(mark.latitude, 6)
    if not mark.exact:
        return *place, 1, "hidden", 0
    return *place, 1, "report" if mark.status == Status.VERIFIED else "unverified", mark.report


def _hidden_but_shown_to(viewer: Viewer, reports: QuerySet) -> QuerySet:
    """The map key knows only the cell of these, so a walk would find one in each."""
    if not viewer.is_authenticated:
        return reports.none()
    reports = reports.filter(hidden=True, exact=True)
    return reports if has_role(viewer, Role.EXPERT) else reports.filter(observer=viewer.pk)


def _placed(reports: QuerySet) -> QuerySet:
    return reports.annotate(x=longitude_of("shown_point"), y=latitude_of("shown_point"))


def _latest(reports: QuerySet, view: View) -> list[Mark]:
    cells = Q(hidden=True, public_point__bboverlaps=box(*view.with_cells()))
    in_view = _placed(reports.filter(shown_in(box(*view)) | cells)).order_by("-pk")
    return [Mark(*r) for r in in_view.values_list("x", "y", "status", "pk", "exact")[:MOST_LATEST]]


def _one_per_square(
    reports: QuerySet, view: View, statuses: list[str], taxa: list[int], *, hidden: bool
) -> list[Mark]:
    """Return a report from each small square that has any, at one index look-up a square."""
    span = max(view.east - view.west, view.north - view.south, 1e-9)
    level = min(math.ceil(math.log2(360 * FEWEST_SQUARES_ACROSS / span)), KEY_BITS)
    keys_in_square = 4 ** (KEY_BITS - level)
    side = 360 / 2 ** (level - BLOCK_BITS)
    columns = [int(max(edge + 180, 0) / side) for edge in (view.west, view.east)]
    rows = [int(max(edge + 90, 0) / side) for edge in (view.south, view.north)]

    first = _placed(reports).annotate(key=MAP_KEY)
    first = first.filter(
        exact=not hidden,
        status=RawSQL("found.status", []),
        key__gte=RawSQL("found.next", []),
        key__lt=RawSQL("found.stop", []),
    )
    if taxa:
        first = first.filter(taxon=RawSQL("found.taxon", []))
    sql, parameters = (
        first.order_by("key").values_list("key", "x", "y", "pk")[:1].query.sql_with_params()
    )
    blocks = [keys_in_square * 4**BLOCK_BITS, *columns, *rows, hidden, side, side]
    with connection.cursor() as cursor:
        cursor.execute(
            WALK.format(first=sql),
            [*blocks, list(map(str, statuses)), taxa or [0], keys_in_square - 1, *parameters],
        )
        return [Mark(x, y, status, pk, not hidden) for x, y, status, pk in cursor]
