"""A card as HTML: a part of a page, or a file that needs no other."""

from collections.abc import Callable, Iterable
from html import escape
from importlib.resources import files

from fieldfare.card.blocks import Block, Facts, Gallery, Picture, Section, Table, Text

Source = Callable[[Picture], str]
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def fragment(blocks: Iterable[Block], source: Source) -> str:
    """`source` gives each picture's address."""
    return "\n".join(_block(block, source) for block in blocks)


def document(title: str, blocks: Iterable[Block], source: Source) -> str:
    style = files(__package__).joinpath("document.css").read_text("utf-8")
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        f"{_tag('title', title)}<style>{style}</style></head>\n"
        f"<body><main>{_tag('h1', title)}\n{fragment(blocks, source)}</main></body></html>\n"
    )


def _block(block: Block, source: Source) -> str:
    match block:
        case Text(text, style):
            return f'<p class="{style}">{escape(text)}</p>'
        case Facts(items):
            pairs = "".join(_tag("dt", key) + _tag("dd", value) for key, value in items.items())
            return f'<dl class="facts">{pairs}</dl>'
        case Table():
            return _table(block)
        case Gallery(pictures):
            return f'<div class="charts">{"".join(_picture(p, source) for p in pictures)}</div>'
        case Section(title, blocks, folded):
            outer, heading = ("details", "summary") if folded else ("section", "h2")
            return f"<{outer}>{_tag(heading, title)}\n{fragment(blocks, source)}</{outer}>"


def _table(table: Table) -> str:
    header = "".join(f'<th scope="col">{escape(cell)}</th>' for cell in table.header)
    rows = "".join(
        f'<tr><th scope="row">{escape(first)}</th>{"".join(_tag("td", c) for c in cells)}</tr>'
        for first, *cells in table.rows
    )
    # A wide table scrolls by itself, and a keyboard must be able to reach it.
    return (
        f'<div class="scrolls" role="group" tabindex="0" aria-label="{escape(table.caption)}">'
        f"<table>{_tag('caption', table.caption)}<thead><tr>{header}</tr></thead>"
        f"<tbody>{rows}</tbody></table></div>"
    )


def _picture(picture: Picture, source: Source) -> str:
    caption = _tag("figcaption", picture.caption) if picture.caption else ""
    return (
        f'<figure><img class="chart" src="{escape(source(picture))}" alt="{escape(picture.alt)}" '
        f'width="360" height="360" loading="lazy">{caption}</figure>'
    )


def _tag(name: str, text: str) -> str:
    return f"<{name}>{escape(text)}</{name}>"
