"""Which reports an export holds, and how precisely."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import (
    BooleanField,
    CharField,
    Count,
    ExpressionWrapper,
    F,
    Func,
    Q,
    QuerySet,
    Value,
)
from django.utils.translation import gettext as _

from accounts.access import Viewer, has_role
from accounts.models import Role
from fieldfare.errors import InputError
from occurrences.filters import ReportFilter
from occurrences.models import Observation, Region, Status
from occurrences.reporting import Licence
from occurrences.taxa import taxon_named
from occurrences.visibility import PUBLIC, observations_for

OPEN = Q(licence__in=Licence.values)
# A UUID that only this site gives a report, and that tells nothing about it.
REPORT_KEY = Func(
    "id",
    Func("created_at", template="extract(epoch FROM %(expressions)s)"),
    template="md5(concat_ws(' ', %(expressions)s))::uuid::text",
    output_field=CharField(),
)


@dataclass(frozen=True)
class Selection:
    # Annotated with `shown_point` and `exact`, as the export is to show them.
    reports: QuerySet[Observation]
    unlimited: bool
    count: int
    generalised: int
    revealed: int
    not_open: int
    left_out: dict[str, int]

    def remarks(self) -> list[str]:
        lines = (
            (self.generalised, _("Obscured, and given only as a cell of 0.2°: %s.")),
            (self.revealed, _("Obscured, but given exactly, so do not publish the file: %s.")),
            (self.not_open, _("Without an open licence, which GBIF requires: %s.")),
            (self.left_out["no_open_licence"], _("Left out for having no open licence: %s.")),
            (self.left_out["unidentified"], _("Left out until they are identified: %s.")),
        )
        return [line % f"{count:,}" for count, line in lines if count]


def select(
    viewer: Viewer | None,
    filters: Mapping[str, Any],
    *,
    exact: bool = False,
    open_only: bool = False,
) -> Selection:
    """Apply `ReportFilter`. No viewer means the command line, which has a manager's rights."""
    unlimited = viewer is None or has_role(viewer, Role.MANAGER)
    reports = _visible(viewer)
    if not exact:
        # Before filtering, or the edge of a box or region would tell more than the cell.
        is_open = ExpressionWrapper(Q(hidden=False), BooleanField())
        reports = reports.annotate(exact=is_open, shown_point=F("public_point"))
    chosen = ReportFilter(filters, reports)
    if not chosen.is_valid():
        raise InputError(" ".join(f"{name}: {errors[0]}" for name, errors in chosen.errors.items()))
    asked_for_rejected = chosen.form.cleaned_data["status"] == Status.REJECTED
    reports = chosen.qs if asked_for_rejected else chosen.qs.filter(PUBLIC)

    named = Q(taxon__isnull=False)
    if open_only or not (unlimited or (viewer and viewer.is_authenticated)):
        given = named & OPEN
    else:
        given = named if unlimited else named & (OPEN | Q(observer=viewer))
    counts = reports.aggregate(
        matching=Count("id"),
        named=Count("id", filter=named),
        count=Count("id", filter=given),
        generalised=Count("id", filter=given & Q(exact=False)),
        revealed=Count("id", filter=given & Q(exact=True, hidden=True)),
        not_open=Count("id", filter=given & ~OPEN),
    )
    matching, identified = counts.pop("matching"), counts.pop("named")
    left_out = {
        "no_open_licence": identified - counts["count"],
        "unidentified": matching - identified,
    }
    return Selection(reports.filter(given), unlimited, left_out=left_out, **counts)


def by_name(filters: Mapping[str, Any]) -> dict[str, Any]:
    """Put ids in place of the names of a taxon, an area and a region."""
    from occurrences.areas import area_named

    given: dict[str, Any] = {name: value for name, value in filters.items() if value is not None}
    for name, find in (("taxon", taxon_named), ("area", area_named)):
        if name in given:
            given[name] = find(given[name]).pk
    if "region" in given:
        regions = Region.objects.filter(name__iexact=given["region"])
        ids = (regions.filter(area=given["area"]) if "area" in given else regions).values("pk")
        if len(ids) != 1:
            raise InputError(
                f"{len(ids)} regions are called '{given['region']}'. Check the name and --area."
            )
        given["region"] = ids[0]["pk"]
    return given


def _visible(viewer: Viewer | None) -> QuerySet[Observation]:
    if viewer is None:
        return Observation.objects.annotate(exact=Value(True), shown_point=F("point"))
    return observations_for(viewer)
