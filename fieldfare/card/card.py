"""Puts a card together. It holds no report's place or day."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from fieldfare.card.blocks import Block, Facts, Gallery, Picture, Section, Text
from fieldfare.card.layers import layer_sections
from fieldfare.card.maps import OpenLayers, doubt_maps, stored_maps
from fieldfare.card.markup import document
from fieldfare.card.provenance import data_section, limits_section, settings_section
from fieldfare.card.scores import scores_section
from fieldfare.diagnostics.stored import StoredModel
from fieldfare.plots.base import data_uri

_RISK = Text(
    "On this risk map a presence is a report of harm, and suitability is the risk of harm.",
    "notice",
)


@dataclass(frozen=True)
class Card:
    title: str
    sections: Sequence[Section]
    model: StoredModel | None = None  # which keeps the pictures once they are drawn

    @property
    def pictures(self) -> dict[str, Picture]:
        return {picture.file_name: picture for picture in _pictures(self.sections)}

    def drawn(self, picture: Picture) -> bytes:
        return self.model.file(picture.file_name, picture.draw) if self.model else picture.draw()

    def html(self) -> str:
        """Return one file that holds its pictures and styles."""
        return document(self.title, self.sections, lambda p: data_uri(self.drawn(p), p.format))


def model_card(
    model: StoredModel,
    title: str,
    *,
    facts: Mapping[str, str] | None = None,
    open_layers: OpenLayers | None = None,
    risk: bool = False,
) -> Card:
    """`facts` head the data. `open_layers` adds maps of disagreement and of novel conditions."""
    maps = stored_maps(model.folder, members=len(model.labels) - 1, risk=risk)
    gallery = Gallery(maps + (doubt_maps(model, open_layers) if open_layers else []))
    sections = [
        data_section(model, facts or {}),
        Section("Maps", [_RISK, gallery] if risk else [gallery]),
        scores_section(model),
        *layer_sections(model),
        settings_section(model),
        limits_section(model),
    ]
    return Card(title, sections, model)


def imported_card(folder: Path, title: str, facts: Mapping[str, str], risk: bool = False) -> Card:
    """Return the card of a map that another program made."""
    note = Text(
        "Another program made this map. It has no members here, and so no training figures, "
        "importance or response curves. Later reports test it like any other.",
        "notice",
    )
    data = Section("Data", [note, Facts(dict(facts))])
    return Card(title, [data, Section("Maps", [Gallery(stored_maps(folder, risk=risk))])])


def _pictures(blocks: Iterable[Block]) -> Iterator[Picture]:
    for block in blocks:
        if isinstance(block, Gallery):
            yield from block.pictures
        elif isinstance(block, Section):
            yield from _pictures(block.blocks)
