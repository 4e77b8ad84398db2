"""The options that choose a habitat model's settings."""

from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from typing import Any

import click

from fieldfare.suitability.rule import THRESHOLDS
from fieldfare.suitability.settings import BACKGROUNDS, RECIPES, Settings


def options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options, and hand them to the command as one `settings`."""

    @click.option("--rule", metavar="votes:K|sensitivity:X|smallest:X", help="Default: votes:1.")
    @click.option("--recipe", type=click.Choice(RECIPES), help="Which members to train.")
    @click.option("--threshold", metavar="|".join([*THRESHOLDS, "sensitivity:X"]))
    @click.option("--tune", is_flag=True, help="Tune each member inside the folds.")
    @click.option("--background", type=click.Choice(BACKGROUNDS))
    @click.option("--bias-layer", metavar="NAME", help="Draw the background in proportion to it.")
    @click.option(
        "--thin", "thinning_m", type=float, metavar="METRES", help="Keep presences apart."
    )
    @click.option("--pin", "pinned", multiple=True, metavar="LAYER", help="Keep it, if correlated.")
    @click.option("--drop", "dropped", multiple=True, metavar="LAYER", help="Leave it out.")
    @click.option("--correlation-limit", type=float, help="Default: 0.75.")
    @click.option("--seed", type=int, help="Default: 0.")
    @wraps(command)
    def run(**given: Any) -> None:
        chosen = {field.name: given.pop(field.name, None) for field in fields(Settings)}
        if chosen["bias_layer"] and not chosen["background"]:
            chosen["background"] = "bias_layer"
        settings = Settings(**{name: value for name, value in chosen.items() if value is not None})
        command(settings=settings, **given)

    return run
