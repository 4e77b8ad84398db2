"""A verdict in one plain sentence, with what to do next."""

from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from fieldfare.field_test.criteria import Verdict


def verdict_sentence(figures: dict[str, Any], *, falls_short: bool) -> str:
    low, high = figures["interval"] or (0, 1)
    shares = {
        "rate": figures["site_rate"] or 0,
        "target": figures["target"],
        "area": figures["suitable_share"],
        "low": low,
        "high": high,
    }
    words = {name: f"{share:.0%}" for name, share in shares.items()}
    words["sites"] = _about(figures["sites_needed"] or 1)
    return _pattern(figures, falls_short) % words


def _about(sites: int) -> str:
    rounded = int(float(f"{sites:.2g}"))
    return ngettext(
        "about %(n)s more independent site", "about %(n)s more independent sites", rounded
    ) % {"n": f"{rounded:,}"}


def _pattern(figures: dict[str, Any], falls_short: bool) -> str:
    verdict = figures["verdict"]
    if verdict == Verdict.SUPPORTED:
        return _("It catches at least %(low)s of sites, which meets the target: rely on it.")
    if verdict == Verdict.BELOW_TARGET:
        return _("It catches at most %(high)s of sites, short of %(target)s: retrain it.")
    if not figures["reports"]:
        return _("No later report has tested it yet: gather verified reports from %(sites)s.")
    if falls_short and figures["sites_needed"]:
        return _("It misses too many reports so far: retrain it, or settle it with %(sites)s.")
    if falls_short:
        return _("It misses too many reports, though by site it is too close to call: retrain it.")
    if verdict == Verdict.TOO_FEW:
        return _("It is too early to judge: gather verified reports from %(sites)s.")
    if figures["sites_needed"]:
        return _("It catches %(rate)s of sites, which could be luck: %(sites)s would settle it.")
    if figures["suitable_share"] >= figures["target"]:
        return _("It marks %(area)s of the area, so a hit says little: tighten its rule.")
    return _("It catches %(rate)s of sites, too near the target to settle: use it with care.")
