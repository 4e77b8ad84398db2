"""The colours of each map style, shared by the tiles and the pages that explain them."""

from dataclasses import dataclass

VIRIDIS = (
    "#440154", "#482475", "#414487", "#355f8d", "#2a788e", "#21918c",
    "#22a884", "#44bf70", "#7ad151", "#bddf26", "#fde725",
)  # fmt: skip
# Paul Tol's colour-blind-safe hues. A prime number of them keeps codes like 11, 21, 31 apart.
CLASS_COLOURS = (
    "#dddddd", "#332288", "#88ccee", "#44aa99", "#117733", "#999933", "#ddcc77",
    "#cc6677", "#882255", "#aa4499", "#ee7733", "#0077bb", "#555555",
)  # fmt: skip

# From vermilion through a pale middle to blue, as the pages' "bad" and "good".
DIVERGING = (
    "#7f2f00", "#b34400", "#d9772f", "#efab73", "#f8d9bb", "#f3f1ea",
    "#cfe1ef", "#97c1e0", "#5597c9", "#0b62a4", "#083f6b",
)  # fmt: skip
PLAIN = "#e4e4dc"


@dataclass(frozen=True)
class Legend:
    """A ramp blends its colours from the first label to the last.

    Otherwise whole number n has colour n, and label n where there are labels.
    """

    title: str
    colours: tuple[str, ...]
    labels: tuple[str, ...]
    ramp: bool = False

    @property
    def entries(self) -> list[tuple[str, str]]:
        """The (label, colour) of each swatch; for a ramp, of its two ends."""
        colours = (self.colours[0], self.colours[-1]) if self.ramp else self.colours
        return list(zip(self.labels, colours, strict=False))


# What a risk map uses in place of each style of a habitat map.
RISK_STYLES = {"suitability": "risk", "suitable": "at_risk", "change": "risk_change"}
LEGENDS = {
    "suitability": Legend("Suitability", VIRIDIS, ("0", "1"), ramp=True),
    "votes": Legend("Votes", tuple(VIRIDIS[i] for i in (0, 2, 3, 5, 7, 8, 10)), tuple("0123456")),
    "suitable": Legend("Habitat", (PLAIN, "#1b7f5c"), ("Not suitable", "Suitable")),
    "risk": Legend("Risk", DIVERGING[5::-1], ("0", "1"), ramp=True),
    "at_risk": Legend("Risk of harm", (PLAIN, "#d9772f"), ("Low risk", "At risk")),
    "risk_change": Legend(
        "Risk of harm",
        (PLAIN, "#0b62a4", "#7f2f00", "#efab73"),
        ("Never at risk", "No longer at risk", "Newly at risk", "Still at risk"),
    ),
    "layer": Legend("Value", VIRIDIS, ("Low", "High"), ramp=True),
    "classes": Legend("Class", CLASS_COLOURS, ()),
    "diverging": Legend("Value", DIVERGING, ("Below", "Above"), ramp=True),
    "consensus": Legend(
        "Members that say suitable", (PLAIN, "#ee9933", "#0b62a4"), ("None", "Some", "All")
    ),
    # The hues repeat, so that no layer takes the colour of "nothing novel".
    "novel_layer": Legend("Novel layer", (PLAIN, *CLASS_COLOURS[1:] * 50), ("Nothing novel",)),
    "change": Legend(
        "Habitat",
        (PLAIN, "#d55e00", "#0b62a4", "#9fcbb4"),
        ("Never suitable", "Lost", "Gained", "Kept"),
    ),
    "agreement": Legend(
        "Agreement",
        (PLAIN, "#0b62a4", "#88ccee", "#b34400", "#eebb55"),
        ("No clear link", "Both high", "Both low", "Only the first high", "Only the second high"),
    ),
}
