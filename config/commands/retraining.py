"""Commands that make better maps from newer reports."""

from datetime import date
from typing import Any

import click

from config.commands import options
from config.commands.output import progress_lines, show, table

commands = click.Group()
rule_option = click.option(
    "--rule", metavar="RULE", help="Default: smallest:X, with X halfway from the target to 1."
)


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


@commands.command("backtest")
@click.argument("area")
@click.option("--from", "first_year", type=int, required=True, help="First year to train to.")
@click.option("--to", "last_year", type=int, required=True, help="Last year to train to.")
@click.option("--taxon", "names", multiple=True, metavar="NAME", help="Default: all. May repeat.")
@click.option("--kind", type=options.KINDS, default="suitability", show_default=True)
@rule_option
@click.option("--folds", type=int, help="Random folds. Fewer than the usual 10 are quicker.")
@options.as_json
@options.on_site
def backtest(area: str, names: tuple[str, ...], as_json: bool, **chosen: Any) -> None:
    """Replay past years: maps retrained each year against maps never retrained."""
    from occurrences.areas import area_named
    from occurrences.taxa import taxon_named
    from validation.improving.backtesting import backtest_run

    result = backtest_run(
        area=area_named(area),
        taxa=[taxon_named(name) for name in names],
        progress=progress_lines(),
        **chosen,
    ).as_json()
    parts = (
        _backtest_table("year", [*result["years"], {"year": "all", **result["overall"]}]),
        _backtest_table("taxon", result["taxa"]),
        "\n".join(f"{row['taxon']}: skipped. {row['reason']}" for row in result["skipped"]),
    )
    show(result, "\n\n".join(filter(None, parts)), as_json)


def _backtest_table(key: str, rows: list[dict[str, Any]]) -> str:
    def shares(row: dict[str, Any]) -> list[str]:
        arms, names = ("retrained", "never_retrained"), ("rate", "suitable_share")
        return [f"{row[arm][name]:.1%}" for arm in arms for name in names]

    return table(
        (key, "reports", "retrained: rate", "suitable", "never retrained: rate", "suitable"),
        [(row[key], row["reports"], *shares(row)) for row in rows],
    )
