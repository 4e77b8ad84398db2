"""The one way to draw a chart: `render(lambda axes: axes.plot(x, y))` returns an SVG file.

Pages show a chart as an <img class="chart"> with alt text. Matplotlib loads at the first chart.
"""

import base64
import io
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Format = Literal["svg", "png"]
CONTENT_TYPES: dict[Format, str] = {"svg": "image/svg+xml", "png": "image/png"}

INK, SOFT, LINE, CARD = "#1f2a25", "#56615b", "#dcd8ca", "#fffefb"
GOOD, BAD = "#0b62a4", "#b34400"
# Okabe and Ito's colours stay apart under every common colour blindness. Dashes differ as well.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#7f7f7f")
DASHES = ("-", "--", "-.", ":", (0, (5, 1)), (0, (3, 1, 1, 1, 1, 1)), (0, (1, 2)))

# Inches. On a phone of 360 px, the text is then about 12 px high.
WIDTH = 3.6
_DPI = 200
STYLE: dict[Any, Any] = {
    "font.size": 9.5,
    "text.color": INK,
    "text.parse_math": False,  # a $ in a user's text stays a $
    "figure.facecolor": CARD,
    "axes.facecolor": CARD,
    "axes.edgecolor": SOFT,
    "axes.labelcolor": INK,
    "axes.titlesize": "medium",
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": LINE,
    "xtick.color": SOFT,
    "ytick.color": SOFT,
    "lines.linewidth": 1.4,
    "legend.frameon": False,
    "legend.fontsize": "small",
    "svg.hashsalt": "fieldfare",  # the same chart gives the same bytes
}
# Matplotlib's settings and fonts belong to the whole process.
drawing_lock = threading.Lock()


def render(
    draw: Callable[[Axes], object],
    *,
    height: float = 2.8,
    width: float = WIDTH,
    format: Format = "svg",
) -> bytes:
    """Call `draw` with empty axes, and return the picture. `axes.figure` can take more axes."""
    from matplotlib import rc_context
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure
    from matplotlib.layout_engine import ConstrainedLayoutEngine as Layout
    from matplotlib.rcsetup import cycler

    lines = cycler(color=COLOURS) + cycler(linestyle=DASHES)
    picture = io.BytesIO()
    with drawing_lock, rc_context({**STYLE, "axes.prop_cycle": lines}):
        figure = Figure(figsize=(width, height), dpi=_DPI, layout=(layout := Layout()))
        FigureCanvasAgg(figure)
        draw(figure.add_subplot())
        # Left to `savefig`, the layout would cost a whole extra drawing.
        layout.execute(figure)
        figure.set_layout_engine(None)
        undated = {"Date": None} if format == "svg" else {}
        figure.savefig(picture, format=format, metadata=undated)
    return picture.getvalue()


def legend_below(axes: Axes, columns: int = 2) -> None:
    """Put the legend where it covers no data."""
    axes.figure.legend(loc="outside lower center", ncols=columns)


def data_uri(picture: bytes, format: Format = "svg") -> str:
    """Return a `src` that holds the picture itself, for a page that must stand alone."""
    return f"data:{CONTENT_TYPES[format]};base64,{base64.b64encode(picture).decode()}"
