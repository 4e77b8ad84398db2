"""The site's assessments and threat models."""

from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from config.commands import options
from config.commands.output import progress_lines, show, table
from config.commands.threat_settings import methods_table, setting_options
from fieldfare.cleaning.levels import LEVELS
from fieldfare.errors import InputError
from fieldfare.field_test.criteria import Criteria
from threats.recipe import TARGETS, Recipe

if TYPE_CHECKING:
    from threats.models import ThreatVersion

commands = click.Group()
scope_option = click.option("--scope", help="The assessments' scope. Default: Global.")


def _year(context: click.Context, option: click.Parameter, text: str | None) -> int | None:
    """Assessments have only years, so a day stands for the last year that is over by then."""
    if text is None:
        return None
    try:
        day = date.fromisoformat(f"{text}-12-31" if len(text) == 4 else text)
    except ValueError:
        raise click.BadParameter("give a year, or a day as YYYY-MM-DD.") from None
    return day.year - ((day.month, day.day) != (12, 31))


def _in_a_folder(context: click.Context, parameter: click.Parameter, path: Path | None) -> Any:
    if path and not path.parent.is_dir():
        raise click.BadParameter(f"the folder of {path} does not exist.")
    return path


OUTPUT: dict[str, Any] = {
    "type": options.OUTPUT_FILE,
    "callback": _in_a_folder,
}


@commands.command("import_assessments")
@click.argument("file", type=options.INPUT_FILE)
@scope_option
@options.as_json
@options.on_site
def import_assessments(file: Path, scope: str | None, as_json: bool) -> None:
    """Import a Red List export, or a table of names and categories."""
    from threats.assessments import assessments_import

    found = assessments_import(path=file, scope=scope, progress=progress_lines())
    show(found.as_json(), "\n".join(found.summary()), as_json)


@commands.command("assess")
@options.input_file("--assessments", help="Import this file first.")
@options.input_file("--layer", "layers", multiple=True, help="Add a raster first.")
@click.option(
    "--until", callback=_year, metavar="YEAR", help="The cut-off. Later assessments test the model."
)
@click.option("--out", **OUTPUT, help="Write every taxon's prediction to this CSV file.")
@click.option("--promote", is_flag=True, help="Put it into use, though it is not the first.")
@click.option("--area-layers/--no-area-layers", default=True, help="Use the study areas' layers.")
@click.option("--clean", type=click.Choice(LEVELS, case_sensitive=False), metavar="1A..4D")
@click.option(
    "--target",
    type=click.FloatRange(*TARGETS),
    default=Criteria.target,
    help="The share of later assessments to get right.",
)
@setting_options
@scope_option
@options.categorical
@options.continuous
@options.crs
@options.as_json
@options.on_site
def assess(
    assessments: Path | None,
    layers: tuple[Path, ...],
    out: Path | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Train a threat model on the site's records, and predict every taxon's extinction risk."""
    from threats.assessments import assessments_import
    from threats.downloads import table_write
    from threats.layers import world_layers_add
    from threats.table import CAVEAT
    from threats.training import version_train
    from threats.versions import version_promote

    if out and out.resolve() in {path.resolve() for path in (assessments, *layers) if path}:
        raise InputError(f"{out.name}: the output would replace another of the files.")
    progress, lines = progress_lines(), []
    if assessments:
        lines = assessments_import(path=assessments, scope=given["scope"]).summary()
    if layers:
        kinds = {name: given[name] for name in ("categorical", "continuous", "crs")}
        world_layers_add(files=layers, **kinds, trusted=True, progress=progress)
    version = version_train(recipe=Recipe.of(given), until=given["until"], progress=progress)
    if given["promote"]:
        version_promote(version)
    if out:
        table_write(version, out)
    result = _described(version)
    lines += [
        methods_table(version.summary["methods"]),
        f"{version} is {version.state}. Covered: {result['covered']:,} of {result['taxa']:,} taxa. "
        f"Likely threatened: {result['threatened']:,}. Uncertain: {result['uncertain']:,}.",
        result["field_test"]["sentence"],
        str(CAVEAT),
    ]
    show(version.summary | result, "\n".join(lines), as_json)


@commands.command("validate_threat")
@options.version
@options.as_json
@options.on_site
def validate_threat(number: int | None, as_json: bool) -> None:
    """Test a threat model against the assessments published after its cut-off."""
    from fieldfare.threat.report import field_test_facts

    result = _described(version := _up_to_date(number))
    facts = list(field_test_facts(result["field_test"]).items())
    text = table((str(version), version.state), facts)
    show(result, f"{text}\n{result['field_test']['sentence']}", as_json)


@commands.command("promote_threat")
@click.option("--version", "number", type=int, required=True)
@options.as_json
@options.on_site
def promote_threat(number: int, as_json: bool) -> None:
    """Make a threat model current. Naming an older one rolls back."""
    from threats.versions import version_numbered, version_promote

    version_promote(version := version_numbered(number), progress_lines())
    show({"version": number}, f"{version} is now in use.", as_json)


@commands.command("export_threats")
@click.argument("file", **OUTPUT)
@options.version
@options.as_json
@options.on_site
def export_threats(file: Path, number: int | None, as_json: bool) -> None:
    """Write every taxon's preliminary prediction to a CSV file."""
    from threats.downloads import table_write

    table_write(version := _up_to_date(number), file)
    show({"version": version.number, "file": str(file)}, f"Wrote {file}.", as_json)


def _up_to_date(number: int | None) -> ThreatVersion:
    from occurrences.ranges.updating import ranges_catch_up
    from threats.following import threats_catch_up
    from threats.versions import version_numbered

    ranges_catch_up()
    threats_catch_up()
    return version_numbered(number)


def _described(version: ThreatVersion) -> dict[str, Any]:
    from threats.field_tests import field_tests
    from threats.table import call_counts

    counts = call_counts(version)
    return {
        "version": version.number,
        "state": version.state,
        "cutoff": version.cutoff,
        "taxa": counts["all_taxa"],
        "covered": counts["all_taxa"] - counts["not_covered_taxa"],
        "threatened": counts["threatened_taxa"],
        "uncertain": counts["uncertain_taxa"],
        "field_test": field_tests([version])[0].as_json(),
    }
