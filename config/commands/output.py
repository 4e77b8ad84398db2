"""Results go to standard output, and progress to standard error."""

import json
import sys
import time
from collections.abc import Iterable, Sequence
from typing import Any

import click

from fieldfare.progress import Progress

SECONDS_BETWEEN_LINES = 2


def show(result: dict[str, Any], text: str, as_json: bool) -> None:
    click.echo(json.dumps(result, allow_nan=False) if as_json else text)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        click.echo(f"Warning: {warning}", err=True)


def progress_lines() -> Progress:
    """Return a callback that prints the current step every few seconds."""
    printed_at = -float("inf")

    def report(share: float, step: str) -> None:
        nonlocal printed_at
        if time.monotonic() - printed_at >= SECONDS_BETWEEN_LINES:
            printed_at = time.monotonic()
            print(f"{share:4.0%} {step}", file=sys.stderr)

    return report


def table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    lines = [[str(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(
        "  ".join(map(str.ljust, line, widths, strict=True)).rstrip() for line in lines
    )


def counts(by_reason: dict[str, int]) -> str:
    return ", ".join(f"{reason} {count:,}" for reason, count in sorted(by_reason.items()))
