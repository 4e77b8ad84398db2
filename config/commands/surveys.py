"""Commands that act on the maps: survey plans, alerts and a piece of land."""

from pathlib import Path
from typing import Any

import click

from config.commands import options
from config.commands.output import progress_lines, show, table
from fieldfare.errors import InputError
from fieldfare.outputs import draft_of
from fieldfare.surveys.design import Design

LATEST_ALERTS = 100
commands = click.Group()


def _table(rows: list[dict[str, Any]], *keys: str) -> str:
    def cell(value: Any) -> Any:
        return "-" if value is None else f"{value:,.2f}" if isinstance(value, float) else value

    return table(keys, [[cell(row[key]) for key in keys] for row in rows])


@commands.command("plan_survey")
@click.argument("area")
@options.required_taxon
@click.option("--sites", default=Design.sites, show_default=True, help="Random ones included.")
@click.option("--random-share", default=Design.random_share, show_default=True, help="0 to 1.")
@click.option("--access", metavar="LAYER", help="Sites lie where this layer is at most --limit.")
@click.option("--limit", type=float)
@click.option("--at-least", is_flag=True, help="Take --limit as a minimum instead.")
@click.option("--seed", default=Design.seed, show_default=True)
@options.as_json
@options.on_site
def plan_survey(area: str, taxon: str, access: str | None, as_json: bool, **design: Any) -> None:
    """Choose sites at which to search for a taxon."""
    from models_app.layers.services import layer_named
    from models_app.versions import version_named
    from validation.acting.jobs import plan_summary
    from validation.acting.planning import plan_create
    from validation.acting.plans import plan_numbered
    from validation.acting.serializers import PlanSerializer

    version = version_named(area, taxon, kind="suitability")
    plan = plan_create(
        version=version,
        design=Design(**design),
        access=layer_named(version.area, access) if access else None,
        progress=progress_lines(),
    )
    plan = plan_numbered(plan.pk)
    show(PlanSerializer(plan).data, "\n".join(plan_summary(plan)), as_json)


@commands.command("plans")
@click.argument("area")
@options.as_json
@options.on_site
def plans(area: str, as_json: bool) -> None:
    """List an area's survey plans and their progress."""
    from occurrences.areas import area_named
    from validation.acting.plans import plans_with_progress
    from validation.acting.serializers import PlanSerializer

    found = plans_with_progress().filter(version__area=area_named(area))
    rows = PlanSerializer(found, many=True).data
    keys = "id", "taxon", "sites", "random", "searched", "found", "opened_on", "closed_on"
    show({"plans": rows}, _table(rows, *keys), as_json)


@commands.command("export_plan")
@click.argument("number", type=int)
@click.argument("file", type=options.OUTPUT_FILE)
@options.as_json
@options.on_site
def export_plan(number: int, file: Path, as_json: bool) -> None:
    """Write a plan's sites to a .gpx, .kml or .geojson file."""
    from fieldfare.surveys.waypoints import WRITERS
    from validation.acting.plans import plan_file, plan_numbered

    if (ending := file.suffix.lower()[1:]) not in WRITERS:
        raise InputError(f"{file.name} must end in .gpx, .kml or .geojson.")
    plan = plan_numbered(number)
    with draft_of(file) as draft:
        draft.write_bytes(plan_file(plan, plan.sites.all(), ending))
    written = plan.sites.count()
    show({"written": written}, f"Wrote {written} sites to {file}.", as_json)


@commands.command("close_plan")
@click.argument("number", type=int)
@options.as_json
@options.on_site
def close_plan(number: int, as_json: bool) -> None:
    """Stop showing a plan's sites to volunteers."""
    from validation.acting.plans import plan_close, plan_numbered
    from validation.acting.serializers import PlanSerializer

    plan = plan_numbered(number)
    plan_close(plan)
    show(PlanSerializer(plan).data, f"{plan} is closed.", as_json)


@commands.command("alerts")
@options.as_json
@options.on_site
def list_alerts(as_json: bool) -> None:
    """Send the alerts that are due, as a worker does each minute, and list the latest."""
    from validation.acting.alerts import alerts, alerts_send
    from validation.acting.serializers import AlertSerializer

    sent = alerts_send()
    rows = AlertSerializer(alerts()[:LATEST_ALERTS], many=True).data
    show({"sent": sent, "alerts": rows}, _table(rows, "id", "report", "text"), as_json)


@commands.command("land_report")
@click.option("--region", nargs=2, metavar="AREA NAME", help="One of a study area's regions.")
@options.input_file("--boundary", help="A file of polygons.")
@click.option("--out", type=options.OUTPUT_FOLDER, help="Write each taxon's clipped map here.")
@options.crs
@options.as_json
@options.on_site
def land_report(
    region: tuple[str, str] | None,
    boundary: Path | None,
    out: Path | None,
    crs: str | None,
    as_json: bool,
) -> None:
    """Give each taxon's suitable area and threat on a piece of land, as a manager sees them."""
    from django.utils.text import slugify

    from accounts.models import Role, User
    from portal.land.api import HoldingSerializer
    from portal.land.holding import Holding
    from portal.land.lookup import region_named
    from portal.land.properties import boundary_read

    if region and not boundary:
        outline = region_named(*region).boundary
    elif boundary and not region:
        outline = boundary_read(boundary, crs=crs, name=boundary.name)
    else:
        raise InputError("Give either --region or --boundary.")
    holding = Holding(outline, User(role=Role.MANAGER))
    if out:
        for version in holding.versions():
            holding.map_write(version, out / f"{slugify(version.taxon.name)}-{version.pk}.tif")
    summary = HoldingSerializer(holding).data
    keys = "taxon", "suitable_km2", "uninvaded_km2", "exposed_km2", "nearest_untreated_km"
    heading = f"{summary['km2']:,.2f} km², with {summary['reports']:,} reports"
    show(summary, f"{heading}\n{_table(summary['taxa'], *keys)}", as_json)
