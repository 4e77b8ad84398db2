"""Commands that report how maps do in the field."""

import click

from config.commands import options
from config.commands.output import accuracy_table, show

commands = click.Group()


@commands.command("validate")
@click.argument("area")
@options.taxon
@options.version
@options.as_json
@options.on_site
def validate(area: str, taxon: str | None, number: int | None, as_json: bool) -> None:
    """Show how each current map, or one version, does on later reports."""
    from models_app.versions import current_versions, versions_named
    from occurrences.areas import area_named
    from validation.accuracy import accuracy_reports

    if number is not None and not taxon:
        raise click.UsageError("--version needs --taxon, because each taxon has its own versions.")
    versions = versions_named(area, taxon, number) if taxon else current_versions(area_named(area))
    reports = [report.as_json() for report in accuracy_reports(versions)]
    text = accuracy_table(reports) if reports else "This area has no maps yet. Run train first."
    show({"taxa": reports}, text, as_json)
