"""Charts of a threat model, as SVG. All but a taxon's own are drawn from the model's summary."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from fieldfare.plots.base import BAD, GOOD, INK, LINE, SOFT, legend_below, render
from fieldfare.threat.columns import label_of
from fieldfare.threat.explanation import Explanation
from fieldfare.threat.methods import EOO_LIMIT_KM2
from fieldfare.threat.settings import METHODS

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Summary = Mapping[str, Any]

_BARS = 10
_LONGEST_LABEL = 30
_MARKERS = "osD^vPX"


def methods_chart(summary: Summary) -> bytes:
    """Each method's TSS, with its spread over resamples."""
    methods = {
        name: found for name, found in summary["methods"].items() if found["tss"] is not None
    }

    def draw(axes: Axes) -> None:
        for row, (name, found) in enumerate(methods.items()):
            colour = BAD if name == summary["method"] else GOOD
            axes.hlines(row, *found["spread"]["tss"], color=colour)
            axes.plot(found["tss"], row, "o", color=colour)
        _name_rows(axes, [METHODS[name] for name in methods])
        axes.set_xlim(min(axes.get_xlim()[0], 0), 1)
        axes.set_xlabel("TSS on held-out taxa")

    return render(draw, height=0.8 + 0.3 * len(methods))


def calibration_chart(summary: Summary) -> bytes:
    points = summary["methods"][summary["method"]]["calibration"]

    def draw(axes: Axes) -> None:
        axes.axvspan(*summary["uncertain_between"], color=SOFT, alpha=0.1, label="Uncertain")
        axes.plot([0, 1], [0, 1], color=SOFT, linestyle=":", label="Perfect")
        x, y, share = ([p[key] for p in points] for key in ("probability", "threatened", "share"))
        axes.scatter(x, y, s=[8 + 250 * part for part in share], color=GOOD, clip_on=False)
        axes.set(xlim=(0, 1), ylim=(0, 1))
        axes.set(xlabel="Probability, held out", ylabel="Share that is threatened")
        legend_below(axes)

    return render(draw, height=3.2)


def importance_chart(summary: Summary) -> bytes:
    shown = summary["importance"][:_BARS]

    def draw(axes: Axes) -> None:
        axes.barh(range(len(shown)), [item["importance"] for item in shown], color=GOOD)
        _name_rows(axes, [_short(item["label"]) for item in shown])
        axes.set_xlabel("Mean |SHAP value|")

    return render(draw, height=0.8 + 0.25 * len(shown))


def stump_chart(summary: Summary) -> bytes:
    """The stump's probability along EOO. It needs `summary["stump"]`, which may be None."""
    stump = summary["stump"]
    boundary = max(stump["eoo_km2"], 1)

    def draw(axes: Axes) -> None:
        ends = [min(boundary / 10, 4), boundary, max(boundary * 10, 1e7)]
        chances = [stump[side]["probability"] for side in ("below", "above", "above")]
        axes.step(ends, chances, where="post", label=f"Stump: {_number(stump['eoo_km2'])} km²")
        axes.axvline(EOO_LIMIT_KM2, color=SOFT, linestyle=":", label="Criterion B1")
        axes.set(xscale="log", ylim=(0, 1), xlabel="EOO (km²)", ylabel="Probability of threat")
        axes.xaxis.set_major_formatter(lambda value, _: _number(value))
        axes.xaxis.get_major_locator().set_params(numticks=4)  # type: ignore[call-arg]
        axes.minorticks_off()
        legend_below(axes)

    return render(draw)


def tree_chart(summary: Summary) -> bytes:
    """The tree as a flow chart that runs down the page, so that it fits a phone."""
    nodes = list(tree_rows(summary["tree"]))

    def draw(axes: Axes) -> None:
        last_at_depth = {}
        for row, (depth, text, node) in enumerate(nodes):
            last_at_depth[depth] = row
            if depth:
                corner = [depth - 0.7, depth - 0.7, depth], [last_at_depth[depth - 1], row, row]
                axes.plot(*corner, color=SOFT, linestyle="-", linewidth=0.8)
            colour = INK if "predictor" in node else BAD if node["threatened"] else GOOD
            box = {"boxstyle": "round,pad=0.3", "facecolor": "white", "edgecolor": colour}
            axes.text(depth, row, text, color=colour, va="center", fontsize="small", bbox=box)
        axes.set(xlim=(-0.3, 20), ylim=(len(nodes) - 0.5, -0.5))
        axes.set_axis_off()

    return render(draw, height=0.2 + 0.32 * len(nodes))


def tree_rows(
    node: Summary, depth: int = 0, answer: str = ""
) -> Iterator[tuple[int, str, Summary]]:
    """Yield each node's depth, its words and itself, from the top down."""
    if "predictor" not in node:
        call = "threatened" if node["threatened"] else "not threatened"
        yield depth, f"{answer}{call} ({node['probability']:.0%}, {node['taxa']:,} taxa)", node
        return
    question = f"{_short(label_of(node['predictor']))} ≤ {_number(node['at_most'])}?"
    yield depth, answer + question, node
    yield from tree_rows(node["yes"], depth + 1, "Yes: ")
    yield from tree_rows(node["no"], depth + 1, "No: ")


def explanation_chart(explanation: Explanation, *, with_values: Collection[str] = ()) -> bytes:
    """The steps from the typical probability to a taxon's. Only the named values are shown."""
    shown, rest = explanation.contributions[: _BARS - 1], explanation.contributions[_BARS - 1 :]
    steps = [item["contribution"] for item in shown]
    names = [
        _short(item["label"]) + (f"\n{_value(item)}" if item["predictor"] in with_values else "")
        for item in shown
    ]
    if rest:
        steps.append(sum(item["contribution"] for item in rest))
        names.append(f"{len(rest)} more")

    def draw(axes: Axes) -> None:
        axes.use_sticky_edges = False
        reached = explanation.base
        for row, step in enumerate(steps):
            axes.barh(row, step, left=reached, color=BAD if step > 0 else GOOD)
            reached += step
        axes.axvline(explanation.base, color=SOFT, linestyle=":", label="Typical taxon")
        axes.axvline(explanation.probability, color=INK, linestyle="-", label="This taxon")
        _name_rows(axes, names)
        axes.set_xlabel("Probability of threat")
        legend_below(axes)

    return render(draw, height=1.1 + (0.36 if with_values else 0.25) * len(steps))


def study_chart(rows: Sequence[Summary], label: str, metric: str = "tss") -> bytes:
    """Each method's scores: a line along numbered variants, and a row of dots for a named one."""
    variants = list(dict.fromkeys(row["variant"] for row in rows))
    named, title = isinstance(variants[0], str), "TSS" if metric == "tss" else metric.title()

    def draw(axes: Axes) -> None:
        for at, (method, name) in enumerate(METHODS.items()):
            found = {row["variant"]: row[metric] for row in rows if row["method"] == method}
            scores = [float("nan") if found.get(v) is None else found[v] for v in variants]
            style: dict[str, Any] = {"marker": _MARKERS[at], "label": name if found else None}
            if named:
                places = [row + (at - 3) / 12 for row in range(len(variants))]
                axes.plot(scores, places, linestyle="", markersize=4, **style)
            else:
                axes.plot(variants, scores, markersize=4, **style)
        if named:
            _name_rows(axes, [_short(variant) for variant in variants])
            axes.hlines(range(len(variants)), *axes.get_xlim(), color=LINE, zorder=0)
            axes.set(xlabel=title, ylabel=label)
        else:
            axes.set(xlabel=label, ylabel=title)
            axes.grid(axis="y")
        legend_below(axes)

    return render(draw, height=1.9 + 0.26 * len(variants) if named else 3.6)


def coverage_chart(rows: Sequence[Summary], label: str) -> bytes:
    """The share of taxa that each variant covers, which is the same for every method."""
    shares = {row["variant"]: row["coverage"] for row in rows}

    def draw(axes: Axes) -> None:
        axes.barh(range(len(shares)), list(shares.values()), color=GOOD)
        _name_rows(axes, list(shares))
        axes.set(xlim=(0, 1), xlabel="Share of taxa that are covered", ylabel=label)

    return render(draw, height=0.8 + 0.26 * len(shares))


def _name_rows(axes: Axes, names: Sequence[str]) -> None:
    axes.set_yticks(range(len(names)), names, fontsize="small")
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.grid(axis="x")


def _short(text: str) -> str:
    """Cut from the middle, since a name's end says which summary of a layer it is."""
    return text if len(text) <= _LONGEST_LABEL else f"{text[: _LONGEST_LABEL - 11]}…{text[-10:]}"


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def _value(item: Summary) -> str:
    value = item["value"]
    return (
        "missing" if value is None else _short(value) if isinstance(value, str) else _number(value)
    )
