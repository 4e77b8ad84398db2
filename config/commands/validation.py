"""Commands that put maps on trial, and report how they do in the field."""

from datetime import date
from pathlib import Path
from typing import Any

import click

from config.commands import options
from config.commands.accuracy_text import details_text, verdicts_text
from config.commands.output import progress_lines, show, table
from fieldfare.outputs import draft_of

commands = click.Group()


@commands.command("validate")
@click.argument("area_name", metavar="AREA")
@options.taxon
@options.version
@click.option("--details", is_flag=True, help="Add where and why each map does well or badly.")
@options.as_json
@options.on_site
def validate(
    area_name: str, taxon: str | None, number: int | None, details: bool, as_json: bool
) -> None:
    """Show how each current map, or one version, does on later reports."""
    from models_app.versions import versions_named
    from occurrences.areas import area_named
    from validation.accuracy import accuracy_json, area_reports

    if number is not None and not taxon:
        raise click.UsageError("--version needs --taxon, because each taxon has its own versions.")
    area = area_named(area_name)
    reports = area_reports(area, versions_named(area_name, taxon, number) if taxon else None)
    taxa = accuracy_json(area, reports)
    texts = [verdicts_text(taxa) if taxa else "This area has no maps yet. Run train first."]
    if details:
        from validation.details import version_details

        for report, figures in zip(reports, taxa, strict=True):
            figures["details"] = version_details(report.version)
            texts.append(details_text(figures))
    show({"taxa": taxa}, "\n\n".join(texts), as_json)


@commands.command("import_map")
@click.argument("area")
@click.argument("file", type=options.INPUT_FILE)
@options.required_taxon
@click.option("--threshold", type=float, required=True, help="The lowest suitable value.")
@options.until
@options.kind_or_suitability
@options.crs
@options.as_json
@options.on_site
def import_map(
    area: str, file: Path, taxon: str, until: date | None, as_json: bool, **given: Any
) -> None:
    """Put a map from SAHM, Maxent or anywhere else on trial."""
    from occurrences.areas import area_named
    from occurrences.taxa import taxon_named
    from validation.trials.services import map_import

    if until is None:
        raise click.UsageError("--until is needed: the last day of the reports that trained it.")
    version = map_import(
        area=area_named(area),
        taxon=taxon_named(taxon),
        files=[file],
        until=until,
        trusted=True,
        progress=progress_lines(),
        **given,
    )
    _show_version(version, as_json)


@commands.command("pick_rule")
@click.argument("area")
@options.required_taxon
@click.option("--rule", required=True, help="votes:K, sensitivity:X or threshold:X.")
@options.version
@options.kind
@options.as_json
@options.on_site
def pick_rule(
    area: str, taxon: str, rule: str, number: int | None, kind: str | None, as_json: bool
) -> None:
    """Make a candidate that cuts a map by another rule. Its test starts afresh."""
    from models_app.versions import version_named
    from validation.trials.services import rule_pick

    source = version_named(area, taxon, number, kind)
    _show_version(rule_pick(version=source, rule=rule, progress=progress_lines()), as_json)


def _show_version(version: Any, as_json: bool) -> None:
    result = {"taxon": version.taxon.name, "version": version.number, "state": version.state}
    show(result, f"{version}: {version.state}.", as_json)


@commands.command("terms")
@click.argument("area_name", metavar="AREA")
@options.taxon
@click.option("--target", type=float, help="The share that a map must catch, such as 0.85.")
@click.option("--alpha", type=float, help="The significance level.")
@click.option("--minimum-reports", type=int, help="The fewest reports for a test.")
@click.option("--max-error", "max_error_m", type=float, metavar="METRES", help="The GPS limit.")
@click.option("--clear", is_flag=True, help="Inherit every value that is not given.")
@options.as_json
@options.on_site
def terms(area_name: str, taxon: str | None, clear: bool, as_json: bool, **values: Any) -> None:
    """Show or set what new maps must achieve, in an area or for one taxon there."""
    from occurrences.areas import area_named
    from occurrences.taxa import taxon_named
    from validation.terms.services import VALUES, terms_of, terms_set

    area, named = area_named(area_name), taxon_named(taxon) if taxon else None
    if changes := {name: value for name, value in values.items() if clear or value is not None}:
        terms_set(area=area, taxon=named, **changes)
    rows = [
        {"taxon": row.taxon and row.taxon.name} | {name: getattr(row, name) for name in VALUES}
        for row in terms_of(area)
    ]
    lines = [[row["taxon"] or "(area)", *(row[name] or "-" for name in VALUES)] for row in rows]
    text = table(("for", *VALUES), lines) if rows else "This area has the default terms."
    show({"terms": rows}, text, as_json)


@commands.command("accuracy_report")
@click.argument("area_name", metavar="AREA")
@click.option(
    "--out",
    type=options.OUTPUT_FILE,
    help="A .pdf, .xlsx or .csv file to write.",
)
@click.option("--freeze", is_flag=True, help="Keep the report on the site, as it stands today.")
@click.option("--title", default="")
@options.as_json
@options.on_site
def accuracy_report(
    area_name: str, out: Path | None, freeze: bool, title: str, as_json: bool
) -> None:
    """Write the accuracy of an area's maps to a file, freeze it, or both."""
    from django.db import transaction

    from occurrences.areas import area_named
    from validation.frozen.files import FORMATS, report_file
    from validation.frozen.services import report_as_it_stands, report_freeze

    ending = out.suffix.lower()[1:] if out else ""
    if ending not in FORMATS if out else not freeze:
        raise click.UsageError("Give --out with a .pdf, .xlsx or .csv file, or --freeze, or both.")
    area = area_named(area_name)
    with transaction.atomic():
        report = (
            report_freeze(area=area, title=title) if freeze else report_as_it_stands(area, title)
        )
        lines = [f"Froze report {report.pk}."] if freeze else []
        if out:
            with draft_of(out) as draft:
                draft.write_bytes(report_file(report, ending))
            lines.append(f"Wrote {out}.")
    show({"frozen": report.pk, "taxa": report.taxa}, " ".join(lines), as_json)
