"""Commands that explain model versions."""

from pathlib import Path

import click

from config.commands import options
from config.commands.output import progress_lines, show, table
from fieldfare.outputs import draft_of

commands = click.Group()


@commands.command("export_card")
@options.one_version
@click.option("--out", type=options.OUTPUT_FILE, required=True)
@options.as_json
@options.on_site
def export_card(
    area: str, taxon: str, number: int | None, kind: str | None, out: Path, as_json: bool
) -> None:
    """Write a version's model card as one HTML file."""
    from models_app.card.services import version_card
    from models_app.versions import version_named

    version = version_named(area, taxon, number, kind)
    out.parent.mkdir(parents=True, exist_ok=True)
    with draft_of(out) as draft:
        draft.write_text(version_card(version).html(), "utf-8")
    result = {"taxon": version.taxon.name, "version": version.number, "file": str(out)}
    show(result, str(out), as_json)


@commands.command("explain")
@options.one_version
@options.as_json
@options.on_site
def explain(area: str, taxon: str, number: int | None, kind: str | None, as_json: bool) -> None:
    """Show a version's accuracy in training, and the importance of its layers."""
    from fieldfare.card.layers import importance_table
    from fieldfare.card.scores import measures_table
    from fieldfare.diagnostics.explanation import explain
    from models_app.card.services import stored_model
    from models_app.versions import version_named

    version = version_named(area, taxon, number, kind)
    model = stored_model(version)
    tables = [measures_table(model, name, label) for name, label in model.labels.items()]
    text = "\n\n".join(
        f"{t.caption}\n{table(t.header, t.rows)}" for t in (*tables, importance_table(model))
    )
    show({"taxon": version.taxon.name, "version": version.number, **explain(model)}, text, as_json)


@commands.command("compare_layers")
@options.one_version
@click.option("--set", "sets", multiple=True, metavar="LAYER,...", help="May be repeated.")
@click.option("--learner", default="maxent", show_default=True)
@click.option("--spatial", is_flag=True, help="Test on spatial blocks, not on random folds.")
@options.as_json
@options.on_site
def compare_layers(
    area: str,
    taxon: str,
    number: int | None,
    kind: str | None,
    sets: tuple[str, ...],
    learner: str,
    spatial: bool,
    as_json: bool,
) -> None:
    """Fit each layer alone, and each set of layers, to a version's training cells."""
    from fieldfare.card.layers import comparison_table
    from fieldfare.diagnostics.comparison import compare_layers
    from models_app.card.services import stored_model
    from models_app.versions import version_named

    comparison = compare_layers(
        stored_model(version_named(area, taxon, number, kind)),
        [[name.strip() for name in names.split(",") if name.strip()] for names in sets],
        learner=learner,
        spatial=spatial,
        progress=progress_lines(),
    )
    shown = comparison_table(comparison)
    show(comparison, f"{shown.caption}\n{table(shown.header, shown.rows)}", as_json)


@commands.command("top_layers")
@click.argument("area")
@options.as_json
@options.on_site
def top_layers(area: str, as_json: bool) -> None:
    """Show how often each layer is in a model's top three, across an area's current maps."""
    from models_app.card import services
    from occurrences.areas import area_named

    study_area = area_named(area)
    services.importances_work_out(study_area, progress_lines())
    top = services.top_layers(study_area)
    text = table(*services.top_layer_rows(top))
    show(top, text if top["taxa"] else "This area has no trained maps. Run train first.", as_json)
