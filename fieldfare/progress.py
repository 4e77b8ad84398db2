"""How long work tells its caller how far it has come."""

from collections.abc import Callable

# Called with the share done (0 to 1) and the step in plain words. It may raise CancelledError.
Progress = Callable[[float, str], None]


def silent(share: float, step: str) -> None:
    """Report nothing."""


def part_of(progress: Progress, start: float, end: float, prefix: str = "") -> Progress:
    """Return a callback whose 0 to 1 covers `start` to `end` of `progress`."""
    return lambda share, step: progress(start + share * (end - start), prefix + step)
