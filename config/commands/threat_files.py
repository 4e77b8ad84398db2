"""The command that predicts extinction risk from files, and starts no database."""

from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from config.commands import options
from config.commands.output import counts, progress_lines, show, table
from config.commands.threat_settings import methods_table, setting_options
from fieldfare.threat.settings import (
    RANGES,
    YEARS,
    ThreatSettings,
)

commands = click.Group()

_NAMES_LISTED = 5


@commands.command("predict_threat")
@click.argument("records", type=options.INPUT_FILE, required=False)
@options.input_file(
    "--assessments", required=True, help="A Red List export, or names and categories."
)
@options.input_file(
    "--layer", "layers", multiple=True, help="A raster to read at the records. May repeat."
)
@options.input_file("--predictors", help="A table with a row for each taxon.")
@click.option("--out", type=options.OUTPUT_FILE, required=True, help="The CSV file of predictions.")
@click.option("--report", type=options.OUTPUT_FILE, help="Also write an HTML report.")
@click.option("--explain", multiple=True, metavar="NAME", help="Explain a taxon. May repeat.")
@click.option("--shap", type=options.OUTPUT_FILE, help="Also write every taxon's SHAP values.")
@click.option("--save-model", type=options.OUTPUT_FOLDER, metavar="DIR", help="Store the model.")
@options.categorical
@options.continuous
@options.names("--ignore", help="Columns of the table to leave out.")
@options.names(
    "--keep", help="Columns to use, though their names suggest an identifier or a label."
)
@options.input_file("--checklist", help="Accepted names and their synonyms.")
@click.option("--scope", help="The assessments' scope, such as Europe. Default: Global.")
@click.option(
    "--until",
    type=click.IntRange(*YEARS),
    metavar="YEAR",
    help="Train on assessments up to this year, and field-test on later ones.",
)
@options.cleaning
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
