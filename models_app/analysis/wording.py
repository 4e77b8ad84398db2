"""What an analysis found, in plain words, for its page, its job and its command."""

from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _

from models_app.models import Analysis, AnalysisKind

ALPHA = 0.05
Figures = dict[str, Any]


def findings(analysis: Analysis) -> list[str]:
    """Return sentences, with the main one first."""
    figures = analysis.figures
    match analysis.kind:
        case AnalysisKind.DISAGREEMENT:
            return list(_disagreement(figures))
        case AnalysisKind.NOVELTY:
            return list(_novelty(figures))
        case AnalysisKind.TRANSFER:
            return list(_transfer(figures, (analysis.area.cell_size / 1000) ** 2))
        case AnalysisKind.RICHNESS:
            return list(_richness(figures))
        case AnalysisKind.COMPARISON:
            return list(_comparison(figures))
    return list(_regression(figures))


def _share(part: float, whole: float) -> str:
    return _("under 0.1%") if 0 < part < whole / 1000 else f"{part / whole:.1%}"


def _disagreement(figures: Figures) -> Iterator[str]:
    if figures["members"] == 1:
        yield _("This version kept only one member, so there is nothing to disagree with it.")
        return
    shares = {name: _share(figures[name], figures["mapped"]) for name in ("split", "all_suitable")}
    yield _(
        "The %(members)s members disagree on whether %(split)s of the map is suitable. "
        "All of them call %(all_suitable)s suitable."
    ) % (figures | shares)
    yield _("Their scores have a standard deviation of %(mean).2f on average.") % figures


def _novelty(figures: Figures) -> Iterator[str]:
    if not figures["novel"]:
        yield _("Every mapped cell lies within the conditions that trained the model.")
        return
    yield _(
        "Conditions are novel in %(share)s of the map: beyond any that trained the model. "
        "Trust the map less there."
    ) % {"share": _share(figures["novel"], figures["mapped"])}
    causes = sorted(zip(figures["caused"], figures["layers"], strict=True), reverse=True)
    named = [f"{layer} ({_share(cells, figures['novel'])})" for cells, layer in causes if cells]
    yield _("The layers that make those cells novel: %(layers)s.") % {"layers": ", ".join(named)}


def _transfer(figures: Figures, cell_km2: float) -> Iterator[str]:
    def area(cells: int) -> str:
        km2 = cells * cell_km2
        return f"{km2:,.0f} km²" if km2 >= 100 else f"{km2:.3g} km²"

    if change := figures["change"]:
        areas = {name: area(cells) for name, cells in change.items()}
        areas["before"] = area(change["kept"] + change["lost"])
        areas["after"] = area(change["kept"] + change["gained"])
        yield (
            _(
                "Suitable habitat goes from %(before)s to %(after)s: %(gained)s gained, "
                "%(lost)s lost and %(kept)s kept."
            )
            % areas
        )
        if change["gained_novel"]:
            yield _("Of the gain, %(gained_novel)s lies in novel conditions.") % areas
        if change["no_longer_mapped"]:
            yield (
                _("The scenario has no values for %(no_longer_mapped)s, which is left out.") % areas
            )
        if replaced := ", ".join(figures["replaced"]):
            yield _("The scenario replaces %(layers)s. Other layers stay.") % {"layers": replaced}
        else:
            yield _("The model uses none of the layers that the scenario replaces.")
    else:
        share = _share(figures["suitable"], figures["mapped"])
        yield _("%(area)s is suitable, which is %(share)s of the map.") % {
            "area": area(figures["suitable"]),
            "share": share,
        }
    yield from _novelty(figures["novelty"])


def _richness(figures: Figures) -> Iterator[str]:
    yield _(
        "Taxa stacked: %(count)s. A cell suits %(mean).1f on average, and %(highest)s at most."
    ) % (figures | {"count": len(figures["taxa"])})
    if figures["partly_mapped"]:
        yield _("In %(share)s of the cells some maps have no value, so the count may be low.") % {
            "share": _share(figures["partly_mapped"], figures["mapped"])
        }
    if left_out := ", ".join(figures["left_out"]):
        yield _("Left out, so that no taxon counts twice: %(taxa)s.") % {"taxa": left_out}


def _comparison(figures: Figures) -> Iterator[str]:
    test, cells = figures["shift_test"], figures["cells"]
    if test["p_value"] > ALPHA:
        verdict = _("Overall, the maps are no more alike or opposed than unrelated maps can be.")
    elif figures["lee_l"] > 0:
        verdict = _("The maps tend to be high in the same places.")
    else:
        verdict = _("One map tends to be high where the other is low.")
    yield f"{verdict} " + _("Lee's L is %(lee_l).2f (p = %(p_value).3f).") % (figures | test)
    yield _(
        "They clearly agree in %(agree)s of the cells, and clearly differ in %(differ)s. "
        "Chance alone gives about 2.5%% of each."
    ) % {
        "agree": _share(test["both_high"] + test["both_low"], cells),
        "differ": _share(test["only_first_high"] + test["only_second_high"], cells),
    }
    if figures["shared_versions"]:
        yield _("Some taxa count in both maps, which by itself makes the maps alike.")


def _regression(figures: Figures) -> Iterator[str]:
    if linked := ", ".join(term["name"] for term in figures["terms"] if term["p_value"] <= ALPHA):
        yield _("Held-out AUC is linked to: %(terms)s.") % {"terms": linked}
    else:
        yield _("No predictor is clearly linked to held-out AUC.")
    yield _("Across %(taxa)s taxa, the predictors explain %(share)s of its variance.") % {
        "taxa": figures["taxa"],
        "share": f"{abs(figures['r_squared']):.0%}",
    }
    if figures["pearson"] is not None:
        yield _("Its correlation with the number of records is %(pearson).2f.") % figures
    if names := ", ".join(figures["incomplete"]):
        yield _("Left out for a missing trait: %(names)s.") % {"names": names}
    if names := ", ".join(figures["redundant"]):
        yield _("Constant, or fixed by the other predictors: %(names)s.") % {"names": names}
