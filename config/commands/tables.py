"""Commands that work on tables of predictors, and start no database."""

from dataclasses import asdict
from pathlib import Path

import click

from config.commands import options
from config.commands.output import progress_lines, show
from fieldfare.suitability.settings import RECIPES, Settings

commands = click.Group()


@commands.command("predict_table")
@click.argument("samples", type=options.INPUT_FILE)
@click.argument("sites", type=options.INPUT_FILE)
@options.input_file("--background", help="Default: every site in SAMPLES.")
@options.categorical
@click.option("--out", type=options.OUTPUT_FILE, required=True)
@click.option("--recipe", type=click.Choice(RECIPES), default="default", show_default=True)
@click.option("--seed", type=click.IntRange(0, 2**31 - 1), default=0, show_default=True)
@options.as_json
def predict_table(
    samples: Path,
    sites: Path,
    background: Path | None,
    categorical: list[str],
    out: Path,
    recipe: str,
    seed: int,
    as_json: bool,
) -> None:
    """Predict each species of SAMPLES (species,x,y,predictors) at SITES (id,x,y,predictors)."""
    from fieldfare.suitability.predict_table import predict_table

    made = predict_table(
        samples,
        sites,
        out=out,
        background=background,
        categorical=categorical,
        settings=Settings(recipe=recipe, seed=seed),
        progress=progress_lines(),
    )
    lines = [f"Wrote {len(made.species):,} species at {made.sites:,} sites to {out}."]
    lines += [f"{name} is left empty. {reason}" for name, reason in made.skipped.items()]
    gaps = {
        "Sites left empty": made.sites_without_values,
        "Training rows left out": made.training_rows_without_values,
    }
    lines += [f"{what} for want of a value: {count:,}." for what, count in gaps.items() if count]
    show(asdict(made), "\n".join(lines), as_json)
