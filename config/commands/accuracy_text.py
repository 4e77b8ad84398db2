"""Accuracy reports as text for a terminal."""

from collections.abc import Sequence
from typing import Any

from config.commands.output import counts, table

Figures = dict[str, Any]


def _shown(value: float | None, pattern: str = ".1%") -> str:
    return "-" if value is None else format(value, pattern)


def _name(report: Figures) -> str:
    return f"{report['taxon']} (risk)" if report["kind"] == "risk" else report["taxon"]


def accuracy_table(reports: Sequence[Figures]) -> str:
    return table(
        (
            *("taxon", "version", "reports", "hits", "rate", "chi-square", "p", "above target"),
            *("suitable", "verdict", "excluded"),
        ),
        [
            (
                report["taxon"],
                _shown(report["version"], "d"),
                report["reports"],
                report["hits"],
                _shown(report["rate"], ".1%"),
                _shown(report["chi_square"], ".2f"),
                _shown(report["p_value"], ".2g"),
                {True: "yes", False: "no", None: "-"}[report["above_target"]],
                _shown(report["suitable_share"], ".1%"),
                report["verdict"],
                counts(report["excluded"]),
            )
            for report in reports
        ],
    )


def verdicts_text(reports: Sequence[Figures]) -> str:
    by_site = [
        (
            _name(report),
            report["sites"],
            _shown(report["site_rate"]),
            " to ".join(map(_shown, report["interval"] or [None])),
            _shown(report["holm_p_value"], ".2g"),
            _shown(report["holm_verdict_p_value"], ".2g"),
            report["sentence"]
            + (f" Under today's terms: {report['today']['verdict']}." if report["today"] else ""),
        )
        for report in reports
    ]
    header = ("taxon", "sites", "by site", "interval", "Holm p", "Holm p by site", "in a sentence")
    named = [report | {"taxon": _name(report)} for report in reports]
    return f"{accuracy_table(named)}\n\n{table(header, by_site)}"


def details_text(report: Figures) -> str:
    details = report["details"]
    searches, waiting = details["searches"], details["unreviewed"]
    figures = [
        ("rate in new cells", _shown((details["new_cells"] or {}).get("rate"))),
        ("lift over area", _shown(report["lift"], ".2f")),
        ("lift over other taxa", _shown(details["other_taxa"]["lift"], ".2f")),
        ("Boyce index", _shown(details["boyce"], ".2f")),
        ("searches that found none", searches["reports"]),
        ("specificity", _shown(searches["specificity"])),
        ("TSS", _shown(searches["tss"], ".2f")),
        ("field AUC", _shown(searches["auc"], ".2f")),
        *((f"would-be {side} unreviewed", _shown(waiting[side]["share"])) for side in waiting),
        ("busiest observer's share", _shown((details["busiest_observer"] or {}).get("share"))),
        ("verified by", counts(details["verified_by"]) or "-"),
    ]
    tables = [table((_name(report), "on later reports"), figures)]
    for group in ("region", "year", "source", "member"):
        if rates := details.get(f"by_{group}"):
            rows = [(r["name"] or "unknown", r["reports"], _shown(r["rate"])) for r in rates]
            tables.append(table((group, "reports", "rate"), rows))
    if layers := details.get("miss_layers"):
        header = ("name", "separation", "at_hits", "at_misses")
        ranked = [[layer["name"], *(f"{layer[k]:.4g}" for k in header[1:])] for layer in layers]
        tables.append(table(("layer", *header[1:]), ranked))
    if points := sorted(details["curve"], key=lambda point: point["suitable_share"]):
        keys = ("suitable_share", "rate", "site_rate")
        cuts = [[point["rule"], *(_shown(point[key]) for key in keys)] for point in points]
        tables.append(table(("rule", "area", "rate", "by site"), cuts))
    return "\n\n".join(tables)
