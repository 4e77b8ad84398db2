"""Commands that derive maps and figures from stored versions."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from config.commands import options
from config.commands.output import progress_lines, show, table, warn

if TYPE_CHECKING:
    from models_app.models import Analysis

commands = click.Group()
out_option = click.option("--out", type=options.OUTPUT_FOLDER, help="Also copy the rasters here.")


def _shown(make: Callable[..., Analysis]) -> Callable[..., None]:
    """Run a command on the site, and show the analysis that it returns."""

    @options.as_json
    @options.on_site
    @wraps(make)
    def run(as_json: bool, out: Path | None = None, **given: Any) -> None:
        from models_app.analysis.storing import analysis_export
        from models_app.analysis.wording import findings

        analysis = make(**given)
        if out:
            analysis_export(analysis=analysis, folder=out)
        lines = [f"Analysis {analysis.pk}. {analysis}", *findings(analysis)]
        if terms := analysis.figures.get("terms"):
            lines.append(_coefficients(terms))
        described = {"analysis": analysis.pk, "kind": analysis.kind, "rasters": analysis.rasters}
        show(described | analysis.figures, "\n".join(lines), as_json)
        warn(analysis.warnings)

    return run


def _coefficients(terms: list[dict[str, Any]]) -> str:
    figures = ("estimate", "standard_error", "p_value")
    rows = [
        (term["name"], each["name"], *(f"{each[name]:.3g}" for name in figures))
        for term in terms
        for each in term["coefficients"]
    ]
    return table(("predictor", "effect of", "estimate", "standard error", "p"), rows)


def _add_doubt_command(kind: str, meaning: str) -> None:
    @commands.command(f"map_{kind}", help=meaning)
    @click.argument("area")
    @options.required_taxon
    @options.version
    @out_option
    @_shown
    def run(area: str, taxon: str, number: int | None) -> Analysis:
        from models_app.analysis.of_version import doubt_map
        from models_app.versions import version_named

        version = version_named(area, taxon, number)
        return doubt_map(version=version, kind=kind, progress=progress_lines())


_add_doubt_command("disagreement", "Map where a version's members disagree.")
_add_doubt_command("novelty", "Map conditions beyond a version's training data (MESS).")


@commands.command("project_map")
@click.argument("area")
@options.required_taxon
@options.version
@click.option("--onto", metavar="AREA", help="Another area, with layers of the same names.")
@click.option("--scenario", metavar="NAME", default="", help="One of that area's scenarios.")
@out_option
@_shown
def project_map(
    area: str, taxon: str, number: int | None, onto: str | None, scenario: str
) -> Analysis:
    """Project a version onto another area or a future climate."""
    from models_app.analysis.of_version import version_transfer
    from models_app.versions import version_named
    from occurrences.areas import area_named

    return version_transfer(
        version=version_named(area, taxon, number),
        onto=area_named(onto or area),
        scenario=scenario,
        progress=progress_lines(),
    )


@commands.command("map_richness")
@click.argument("area")
@click.option("--group", default="", help="Only this group's taxa.")
@click.option("--rare", is_flag=True, help="Only taxa with under 30 presence cells.")
@out_option
@_shown
def map_richness(area: str, **given: Any) -> Analysis:
    """Stack an area's current habitat maps."""
    from models_app.analysis.of_area import richness_map
    from occurrences.areas import area_named

    return richness_map(area=area_named(area), progress=progress_lines(), **given)


@commands.command("compare_maps")
@click.argument("area")
@click.argument("first")
@click.argument("second")
@click.option("--cell-size", type=float, metavar="METRES", help="First average to these cells.")
@out_option
@_shown
def compare_maps(area: str, **given: Any) -> Analysis:
    """Find where two maps agree, by Lee's L.

    Each map is TAXON, TAXON:VERSION, or the number of a richness map.
    """
    from models_app.analysis.of_area import maps_compare
    from occurrences.areas import area_named

    return maps_compare(area=area_named(area), progress=progress_lines(), **given)


@commands.command("explain_performance")
@click.argument("area")
@options.input_file("--traits", help="A table with a row for each taxon.")
@click.option("--interactions", is_flag=True, help="Add each pair of traits.")
@_shown
def explain_performance(area: str, **given: Any) -> Analysis:
    """Regress held-out AUC on the number of records, group and traits."""
    from models_app.analysis.performance import performance_explain
    from occurrences.areas import area_named

    return performance_explain(area=area_named(area), **given)


@commands.command("show_analysis")
@click.argument("number", type=int)
@out_option
@_shown
def show_analysis(number: int) -> Analysis:
    """Show a stored analysis again, or export its rasters."""
    from models_app.analysis.storing import analysis_numbered

    return analysis_numbered(number)


@commands.command("list_analyses")
@click.argument("area")
@options.as_json
@options.on_site
def list_analyses(area: str, as_json: bool) -> None:
    """List an area's analyses and scenarios."""
    from occurrences.areas import area_named

    study_area = area_named(area)
    rows = list(study_area.analyses.values_list("pk", "kind", "title"))
    scenarios = [scenario.name for scenario in study_area.scenarios.all()]
    header = ("analysis", "kind", "title")
    listed = [dict(zip(header, row, strict=True)) for row in rows]
    text = f"{table(header, rows)}\nScenarios: {'; '.join(scenarios) or 'none'}."
    show({"analyses": listed, "scenarios": scenarios}, text, as_json)


@commands.command("remove_analysis")
@click.argument("number", type=int)
@options.as_json
@options.on_site
def remove_analysis(number: int, as_json: bool) -> None:
    """Delete an analysis and its rasters."""
    from models_app.analysis.storing import analysis_delete, analysis_numbered

    analysis_delete(analysis_numbered(number))
    show({"removed": number}, f"Removed analysis {number}.", as_json)


@commands.command("add_scenario")
@click.argument("area")
@click.argument("name")
@click.argument("files", type=click.Path(exists=True, path_type=Path), nargs=-1, required=True)
@options.names("--only", help="Bands to take.")
@options.crs
@options.as_json
@options.on_site
def add_scenario(area: str, as_json: bool, **given: Any) -> None:
    """Store a future climate: rasters that replace the area's layers of the same names."""
    from models_app.analysis.scenarios import scenario_add
    from occurrences.areas import area_named

    scenario = scenario_add(area=area_named(area), trusted=True, progress=progress_lines(), **given)
    names = scenario.layer_names
    text = f"{scenario} replaces {', '.join(names)}."
    show({"scenario": scenario.name, "layers": names}, text, as_json)


@commands.command("remove_scenario")
@click.argument("area")
@click.argument("name")
@options.as_json
@options.on_site
def remove_scenario(area: str, name: str, as_json: bool) -> None:
    """Delete a scenario. The projections that were made with it stay."""
    from models_app.analysis.scenarios import scenario_delete, scenario_named
    from occurrences.areas import area_named

    scenario = scenario_named(area_named(area), name)
    scenario_delete(scenario)
    show({"removed": scenario.name}, f"Removed {scenario}.", as_json)
