"""Commands that show whether maps are getting better."""

import shutil
from pathlib import Path
from typing import Any

import click

from config.commands import options
from config.commands.output import progress_lines, show, table

commands = click.Group()


@commands.command("compare_versions")
@click.argument("area")
@options.required_taxon
@click.option("--version", "number", type=int, help="Default: the newest.")
@click.option("--against", type=int, help="Default: the current one, or the one that it replaced.")
@options.kind
@click.option("--out", type=options.OUTPUT_FOLDER, help="Write change.tif to this folder.")
@options.as_json
@options.on_site
def compare_versions(
    area: str,
    taxon: str,
    number: int | None,
    against: int | None,
    kind: str | None,
    out: Path | None,
    as_json: bool,
) -> None:
    """Compare a candidate with the current map, on the same reports."""
    from models_app.versions import version_named
    from validation.improving.comparing import comparison_json, comparison_make
    from validation.improving.selectors import rival_of

    version = version_named(area, taxon, number, kind)
    version = version.lineage().latest("pk") if number is None else version
    rival = rival_of(version, against)
    made = comparison_make(version, rival, progress=progress_lines())
    if out:
        out.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(made.raster, out / made.raster.name)
    result = comparison_json(version, rival)
    lines = [
        f"{made}.",
        f"Trial: {_paired(result['trial'])}",
        f"Shadow: {_paired(result['shadow'])}",
        f"{version.words.area}: "
        + "{gained_km2:,.0f} km² gained, {lost_km2:,.0f} lost, {kept_km2:,.0f} kept.".format(
            **made.change
        ),
    ]
    if check := result["promotion"]:
        lines.append(f"Rule for promotion: {check['state'].replace('_', ' ')}.")
    show(result, "\n".join(lines), as_json)


def _paired(figures: dict[str, Any]) -> str:
    if not figures.get("reports"):
        return figures.get("reason", "No report has tested both yet.")
    return (
        "{new[rate]:.1%} against {old[rate]:.1%} of {reports} reports, on {new[suitable_share]:.1%}"
        " against {old[suitable_share]:.1%} of the area. McNemar's p is {by_site[p_value]:.2g} by"
        " site, and {by_report[p_value]:.2g} by report."
    ).format(**figures)


@commands.command("timeline")
@click.argument("area")
@options.required_taxon
@options.kind
@options.as_json
@options.on_site
def show_timeline(area: str, taxon: str, kind: str | None, as_json: bool) -> None:
    """List a map's versions, the reports behind each, and who promoted what."""
    from models_app.versions import version_named
    from validation.improving.timeline import timeline

    events = timeline(version_named(area, taxon, kind=kind))
    keys = (
        "version",
        "event",
        "by",
        "cutoff",
        "training_reports",
        "new_reports",
        "hits",
        "reports",
    )
    rows = [
        (event["at"][:10], *("-" if event.get(key) is None else event[key] for key in keys))
        for event in events
    ]
    show({"events": events}, table(("day", *keys), rows), as_json)


@commands.command("drivers")
@click.argument("area")
@options.kind_or_suitability
@options.as_json
@options.on_site
def drivers(area: str, kind: str, as_json: bool) -> None:
    """Explore what goes with accuracy in the field, across taxa."""
    from occurrences.areas import area_named
    from validation.improving.drivers import area_drivers

    result = area_drivers(area_named(area), kind)
    rows = [(each["name"], f"{each['importance']:.2f}") for each in result["predictors"]]
    heading = "Exploratory: {taxa} taxa, {variance_explained:.1%} of variance explained out of bag."
    show(result, f"{heading.format(**result)}\n{table(('predictor', 'importance'), rows)}", as_json)
