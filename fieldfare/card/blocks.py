"""What a card is made of. All text is plain, and is escaped when it is rendered."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from fieldfare.plots.base import Format

UNDEFINED = "undefined"


@dataclass(frozen=True)
class Text:
    text: str
    style: str = ""  # a class of the stylesheet: `notice` or `help`


@dataclass(frozen=True)
class Facts:
    items: dict[str, str]


@dataclass(frozen=True)
class Table:
    """The first cell of each row is its heading."""

    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Picture:
    """It is drawn only when it is asked for. `name` is unique in a card, and fit for a URL."""

    name: str
    alt: str
    draw: Callable[[], bytes]
    caption: str = ""
    format: Format = "svg"

    @property
    def file_name(self) -> str:
        return f"{self.name}.{self.format}"


@dataclass(frozen=True)
class Gallery:
    pictures: Sequence[Picture]


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]
    folded: bool = False


Block = Text | Facts | Table | Gallery | Section


def figure(value: float | None, decimals: int = 3) -> str:
    # Adding zero turns −0.000 into 0.000.
    return UNDEFINED if value is None else f"{round(value, decimals) + 0:,.{decimals}f}"
