"""What `predict_threat` and `assess` share: a threat model's options, and its table of scores."""

from collections.abc import Callable
from typing import Any

import click

from config.commands import options
from config.commands.output import table
from fieldfare.threat.settings import CHOICES, DEFAULTS, METHODS, RANGES, STUDIES


def _setting(name: str, help: str) -> Callable[[Any], Any]:
    kind = click.Choice(CHOICES[name]) if name in CHOICES else click.IntRange(*RANGES[name])
    default = getattr(DEFAULTS, name)
    return click.option(f"--{name}", type=kind, default=default, show_default=True, help=help)


setting_options = options.together(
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
)


def methods_table(methods: dict[str, Any]) -> str:
    from fieldfare.threat.report import HEADINGS, metric_cells

    rows = [[METHODS[name], *metric_cells(found)] for name, found in methods.items()]
    return table(["Method", *HEADINGS], rows)
