"""Commands that train, promote and export model versions."""

from datetime import date
from pathlib import Path

import click

from config.commands import model_settings, options
from config.commands.output import progress_lines, show, warn
from fieldfare.suitability.settings import Settings

commands = click.Group()


@commands.command("train")
@click.argument("area")
@click.option("--taxon", "names", multiple=True, metavar="NAME", help="May be repeated.")
@click.option("--all", "everything", is_flag=True, help="Every taxon reported in the area.")
@options.until
@options.kind_or_suitability
@click.option("--clean", metavar="1A..4D", help="Leave out the reports flagged at this level.")
@model_settings.options
@options.as_json
@options.on_site
def train(
    area: str,
    names: tuple[str, ...],
    everything: bool,
    until: date | None,
    kind: str,
    clean: str | None,
    settings: Settings,
    as_json: bool,
) -> None:
    """Train a map for each taxon. A taxon's first version becomes current."""
    from fieldfare.cleaning.levels import parse_level
    from models_app.layers.gaps import gap_warnings
    from models_app.layers.services import layers_in_use
    from models_app.training import versions_train
    from occurrences.areas import area_named
    from occurrences.cleaning.results import steps_not_run
    from occurrences.taxa import taxon_named

    if everything == bool(names):
        raise click.UsageError("Give either --taxon NAME or --all.")
    study_area, level = area_named(area), parse_level(clean) if clean else ""
    taxa = [taxon_named(name) for name in names]
    warnings = gap_warnings(list(layers_in_use(study_area)))
    warn([*warnings, *(steps_not_run(level) if level else ())])
    outcome = versions_train(
        area=study_area,
        taxa=taxa or None,
        until=until,
        settings=settings,
        kind=kind,
        clean=level,
        progress=progress_lines(),
    )
    show(outcome.as_json(), "\n".join(outcome.summary()), as_json)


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
@options.one_version
@click.option("--out", type=options.OUTPUT_FOLDER, required=True, metavar="DIR")
@options.as_json
@options.on_site
def export_map(
    area: str, taxon: str, number: int | None, kind: str | None, out: Path, as_json: bool
) -> None:
    """Write a version's suitability.tif, votes.tif and suitable.tif."""
    from models_app.versions import version_export, version_named

    version = version_named(area, taxon, number, kind)
    files = [str(path) for path in version_export(version=version, folder=out)]
    result = {"taxon": version.taxon.name, "version": version.number, "files": files}
    show(result, "\n".join(files), as_json)
