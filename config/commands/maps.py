"""Commands that train, test, export and promote model versions."""

from datetime import date
from pathlib import Path

import click

from config.commands import options
from config.commands.output import accuracy_table, progress_lines, show

commands = click.Group()


@commands.command("train")
@click.argument("area")
@click.option("--taxon", "names", multiple=True, metavar="NAME", help="May be repeated.")
@click.option("--all", "everything", is_flag=True, help="Every taxon reported in the area.")
@options.until
@click.option("--rule", default="votes:1", show_default=True, metavar="votes:K|sensitivity:X")
@click.option("--seed", type=click.IntRange(0, 2**31 - 1), default=0, show_default=True)
@options.as_json
@options.on_site
def train(
    area: str,
    names: tuple[str, ...],
    everything: bool,
    until: date | None,
    rule: str,
    seed: int,
    as_json: bool,
) -> None:
    """Train a suitability model for each taxon. A taxon's first version becomes current."""
    from fieldfare.suitability.settings import Settings
    from models_app.training import versions_train
    from occurrences.areas import area_named
    from occurrences.taxa import taxon_named

    if everything == bool(names):
        raise click.UsageError("Give either --taxon NAME or --all.")
    outcome = versions_train(
        area=area_named(area),
        taxa=[taxon_named(name) for name in names] or None,
        until=until,
        settings=Settings(rule=rule, seed=seed),
        progress=progress_lines(),
    )
    show(outcome.as_json(), "\n".join(outcome.summary()), as_json)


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


@commands.command("validate")
@click.argument("area")
@options.taxon
@options.version
@options.as_json
@options.on_site
def validate(area: str, taxon: str | None, number: int | None, as_json: bool) -> None:
    """Show how each current map, or one version, does on later reports."""
    from models_app.versions import current_versions, version_named
    from occurrences.areas import area_named
    from validation.accuracy import accuracy_reports

    if number is not None and not taxon:
        raise click.UsageError("--version needs --taxon, because each taxon has its own versions.")
    versions = [version_named(area, taxon, number)] if taxon else current_versions(area_named(area))
    reports = [report.as_json() for report in accuracy_reports(versions)]
    text = accuracy_table(reports) if reports else "This area has no maps yet. Run train first."
    show({"taxa": reports}, text, as_json)


@commands.command("promote")
@click.argument("area")
@options.required_taxon
@click.option("--version", "number", type=int, required=True)
@options.as_json
@options.on_site
def promote(area: str, taxon: str, number: int, as_json: bool) -> None:
    """Make a version current. Naming an older one rolls back."""
    from models_app.versions import version_named, version_promote

    version = version_promote(version=version_named(area, taxon, number))
    show({"taxon": version.taxon.name, "version": number}, f"{version} is current.", as_json)


@commands.command("export_map")
@click.argument("area")
@options.required_taxon
@options.version
@click.option("--out", type=options.OUTPUT_FOLDER, required=True, metavar="DIR")
@options.as_json
@options.on_site
def export_map(area: str, taxon: str, number: int | None, out: Path, as_json: bool) -> None:
    """Write a version's suitability.tif, votes.tif and suitable.tif."""
    from models_app.versions import version_export, version_named

    version = version_named(area, taxon, number)
    files = [str(path) for path in version_export(version=version, folder=out)]
    result = {"taxon": version.taxon.name, "version": version.number, "files": files}
    show(result, "\n".join(files), as_json)
