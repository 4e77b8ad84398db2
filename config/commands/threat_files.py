"""The command that predicts extinction risk from files, and starts no database."""

from collections.abc import Callable
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any

import click

from config.commands import options
from config.commands.output import counts, progress_lines, show, table
from config.commands.ranges import cleaning_options
from fieldfare.threat.settings import (
    CHOICES,
    DEFAULTS,
    METHODS,
    RANGES,
    STUDIES,
    YEARS,
    ThreatSettings,
)

commands = click.Group()

_OUTPUT_FILE = click.Path(dir_okay=False, path_type=Path)
_NAMES_LISTED = 5
_file = partial(click.option, type=options.INPUT_FILE)
_names = partial(click.option, multiple=True, callback=options.comma_list, metavar="NAME,...")


def _setting(name: str, help: str) -> Callable[[Any], Any]:
    kind = click.Choice(CHOICES[name]) if name in CHOICES else click.IntRange(*RANGES[name])
    default = getattr(DEFAULTS, name)
    return click.option(f"--{name}", type=kind, default=default, show_default=True, help=help)


def setting_options(command: Any) -> Any:
    """Add the options that `assess` shares."""
    shared = [
        _setting("method", "The method that predicts. All are evaluated."),
        _setting("features", "Every predictor, or only the paper's."),
        _setting("threshold", "Cut at the threatened share, or at a probability of a half."),
        click.option(
            "--downsample", is_flag=True, help="Train on as many taxa of one class as the other."
        ),
        _setting("missing", "What to do with a taxon that lacks a predictor."),
        _setting("repeats", "Repeats of the cross-validation."),
        _setting("folds", "Folds in each repeat."),
        _setting("bootstraps", "Resamples for the two rules."),
        _setting("seed", "The same seed gives the same result."),
        click.option(
            "--study",
            "studies",
            type=click.Choice(list(STUDIES)),
            multiple=True,
            help="A further evaluation. May repeat.",
        ),
    ]
    for option in reversed(shared):
        command = option(command)
    return command


@commands.command("predict_threat")
@click.argument("records", type=options.INPUT_FILE, required=False)
@_file("--assessments", required=True, help="A Red List export, or names and categories.")
@_file("--layer", "layers", multiple=True, help="A raster to read at the records. May repeat.")
@_file("--predictors", help="A table with a row for each taxon.")
@click.option("--out", type=_OUTPUT_FILE, required=True, help="The CSV file of predictions.")
@click.option("--report", type=_OUTPUT_FILE, help="Also write an HTML report.")
@click.option("--explain", multiple=True, metavar="NAME", help="Explain a taxon. May repeat.")
@click.option("--shap", type=_OUTPUT_FILE, help="Also write every taxon's SHAP values.")
@click.option("--save-model", type=options.OUTPUT_FOLDER, metavar="DIR", help="Store the model.")
@options.categorical
@_names("--continuous", help="Layers that hold amounts, though their names suggest classes.")
@_names("--ignore", help="Columns of the table to leave out.")
@_names("--keep", help="Columns to use, though their names suggest an identifier or a label.")
@_file("--checklist", help="Accepted names and their synonyms.")
@click.option("--scope", help="The assessments' scope, such as Europe. Default: Global.")
@click.option(
    "--until",
    type=click.IntRange(*YEARS),
    metavar="YEAR",
    help="Train on assessments up to this year, and field-test on later ones.",
)
@cleaning_options
@setting_options
@click.option("--study-repeats", type=click.IntRange(*RANGES["repeats"]), default=2)
@click.option("--block-by", metavar="COLUMN", help="For blocks. Default: family, genus or section.")
@click.option("--group-by", metavar="COLUMN", help="For groups. Default: group.")
@options.crs
@options.date_order
@options.as_json
def predict_threat(out: Path, as_json: bool, **given: Any) -> None:
    """Predict which taxa are threatened, from their RECORDS, a table of predictors, or both."""
    from fieldfare.threat.inputs import ThreatFiles
    from fieldfare.threat.predict_threat import Extras, predict_threat

    def chosen(kind: type) -> Any:
        return kind(**{field.name: given[field.name] for field in fields(kind)})

    made = predict_threat(
        chosen(ThreatFiles), out, chosen(ThreatSettings), chosen(Extras), progress=progress_lines()
    )
    wrote = (
        f"Wrote {made['taxa']:,} taxa to {out}. Of the {made['covered']:,} that are covered, "
        f"{made['threatened']:,} are predicted threatened and {made['uncertain']:,} are uncertain."
    )
    parts = [methods_table(made["methods"]), *_extras(made), "\n".join([wrote, *_notes(made)])]
    show(made, "\n\n".join(parts), as_json)


def methods_table(methods: dict[str, Any]) -> str:
    from fieldfare.threat.report import HEADINGS, metric_cells

    rows = [[METHODS[name], *metric_cells(found)] for name, found in methods.items()]
    return table(["Method", *HEADINGS], rows)


def _extras(made: dict[str, Any]) -> list[str]:
    from fieldfare.threat.report import field_test_facts, study_table

    parts = []
    for name, rows in made["studies"].items():
        found = study_table(name, rows)
        parts.append(f"{found.caption}\n{table(found.header, found.rows)}")
    for taxon, found in made["explanations"].items():
        rows = [(c["label"], f"{c['contribution']:+.3f}") for c in found["contributions"][:10]]
        heading = f"{taxon}: {found['probability']:.3f}, against a typical {found['base']:.3f}"
        parts.append(f"{heading}\n{table(('Predictor', 'SHAP value'), rows)}")
    if made["field_test"]:
        parts.append(table(("Field test", ""), list(field_test_facts(made["field_test"]).items())))
    return parts


def _notes(made: dict[str, Any]) -> list[str]:
    from fieldfare.threat.report import PRELIMINARY

    lists = {
        "Taxa that lack a predictor, which the column `missing` names": list(made["missing"]),
        "Assessed taxa left out": [f"{t['taxon']} ({t['reason']})" for t in made["left_out"]],
        "Assessments that give no label": [
            f"{row['name']} ({row['reason']})" for row in made["unused_assessments"]
        ],
        "Columns that are no predictors": [f"{n} ({why})" for n, why in made["ignored"].items()],
        "Layers read as classes": made["categorical_layers"],
    }
    lines = [
        f"{what}: {', '.join(names[:_NAMES_LISTED])}"
        + (f" and {len(names) - _NAMES_LISTED:,} more." if len(names) > _NAMES_LISTED else ".")
        for what, names in lists.items()
        if names
    ]
    lines += [f"Skipped {kind}: {counts(by)}." for kind, by in made["skipped"].items() if by]
    return [*lines, PRELIMINARY]
