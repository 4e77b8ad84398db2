"""Commands that make better maps from newer reports."""

from datetime import date

import click

from config.commands import options
from config.commands.output import progress_lines, show

commands = click.Group()


@commands.command("retrain")
@click.argument("area")
@options.taxon
@options.until
@options.as_json
@options.on_site
def retrain(area: str, taxon: str | None, until: date | None, as_json: bool) -> None:
    """Train candidates for the maps that fall short, or for one named taxon."""
    from occurrences.areas import area_named
    from occurrences.taxa import taxon_named
    from validation.retraining import versions_retrain

    outcome = versions_retrain(
        area=area_named(area),
        taxon=taxon_named(taxon) if taxon else None,
        until=until,
        progress=progress_lines(),
    )
    show(outcome.as_json(), "\n".join(outcome.summary()), as_json)
