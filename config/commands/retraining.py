"""Commands that make better maps from newer reports."""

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
@click.option("--kind", type=options.KINDS, help="Default: both.")
@rule_option
@options.as_json
@options.on_site
def retrain(area: str, taxon: str | None, as_json: bool, **chosen: Any) -> None:
    """Train candidates for the maps that fall short, or for one named taxon."""
    from occurrences.areas import area_named
    from occurrences.taxa import taxon_named
    from validation.retraining import versions_retrain

    outcome = versions_retrain(
        area=area_named(area),
        taxon=taxon_named(taxon) if taxon else None,
        progress=progress_lines(),
        **chosen,
    )
    show(outcome.as_json(), "\n".join(outcome.summary()), as_json)


@commands.command("backtest")
@click.argument("area")
@click.option("--from", "first_year", type=int, required=True, help="First year to train to.")
@click.option("--to", "last_year", type=int, required=True, help="Last year to train to.")
@click.option("--taxon", "names", multiple=True, metavar="NAME", help="Default: all. May repeat.")
@options.kind_or_suitability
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


@commands.command("retraining_policy")
@click.argument("area")
@click.option("--when-short/--not-when-short", default=None, help="Retrain maps that fall short.")
@click.option("--every-months", type=click.IntRange(0, 120), help="0 turns the schedule off.")
@click.option("--new-reports", type=click.IntRange(0, 10**9), help="Retrain after so many, or 0.")
@click.option("--promote/--no-promote", default=None, help="Promote candidates that prove better.")
@click.option("--largest-percent", type=click.IntRange(1, 100), help="Of the area, to be promoted.")
@click.option("--run", is_flag=True, help="Apply it now, as the worker does every hour.")
@options.as_json
@options.on_site
def retraining_policy(area: str, run: bool, as_json: bool, **chosen: int | None) -> None:
    """Show or change when an area's maps are retrained and promoted unasked."""
    from occurrences.areas import area_named
    from validation.improving.policy import attempts_open, policy_set
    from validation.improving.selectors import policy_of

    study_area = area_named(area)
    if given := {name: value for name, value in chosen.items() if value is not None}:
        off = {name: None for name in ("every_months", "new_reports") if given.get(name) == 0}
        policy_set(area=study_area, user=None, **(given | off))
    result = policy_of(study_area).as_json()
    lines = [f"{name}: {'on' if v is True else v or 'off'}" for name, v in result.items()]
    if run:
        from validation.improving.automatic import attempts_run, candidates_promote

        promoted = candidates_promote(study_area)
        outcome = attempts_run([each.pk for each in attempts_open(study_area)], progress_lines())
        result |= outcome.as_json()
        result["promoted"] = [{"taxon": v.taxon.name, "version": v.number} for v in promoted]
        lines += [f"{version}: promoted." for version in promoted] + outcome.summary()
    show(result, "\n".join(lines), as_json)
