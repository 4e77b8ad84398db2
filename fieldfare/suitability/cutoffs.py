"""Turns a rule into the cut-off that draws the map."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from fieldfare.errors import CannotModelError
from fieldfare.metrics import threshold_for_sensitivity
from fieldfare.suitability.cross_validation import HeldOut
from fieldfare.suitability.ensemble import Cutoff, Ensemble, combine, mean_suitability
from fieldfare.suitability.rule import Rule, SensitivityRule, SmallestRule, VotesRule


def apply_rule(
    rule: Rule,
    ensemble: Ensemble,
    held_out: Sequence[HeldOut],
    votes_of_sites: NDArray[np.float64],
    landscape: Callable[[tuple[str, ...]], NDArray[np.float32]],
) -> tuple[Rule, Ensemble]:
    """Return the rule that is used, and the ensemble with its cut-off.

    `landscape` gives the named layers at a sample of the area's cells, on which area is measured.
    """
    if isinstance(rule, VotesRule):
        votes = min(rule.votes, len(ensemble.members))
        return rule, replace(ensemble, cutoff=Cutoff("votes", votes))
    scores = mean_scores(held_out)[held_out[0].presence]
    threshold = threshold_holding(rule.share, scores, votes_of_sites)
    by_mean = replace(ensemble, cutoff=Cutoff("suitability", threshold))
    choices: list[tuple[Rule, Ensemble]] = [(SensitivityRule(rule.share), by_mean)]
    by_votes = replace(ensemble, cutoff=Cutoff("votes", 1))
    votes_reach_it = share_held(caught(by_votes, held_out), votes_of_sites) >= rule.share
    if votes_reach_it and isinstance(rule, SmallestRule):
        choices.append((VotesRule(1), by_votes))
    values = landscape(ensemble.layers)
    areas = [np.mean(choice.predict(values).suitable == 1) for _, choice in choices]
    if min(areas) >= rule.share:
        raise CannotModelError(
            f"Holding {rule.share:.0%} of the held-out sites takes {min(areas):.0%} of the area, "
            "which is no better than chance. Gather more records, or add layers."
        )
    return choices[int(np.argmin(areas))]


def threshold_holding(
    share: float, scores: NDArray[np.float32], votes_of_sites: NDArray[np.float64]
) -> float:
    """Return the highest threshold that keeps this share of the presences, and of their sites.

    By presences alone, one patch of many cells would outvote the outlying finds.
    """
    order = np.argsort(-scores)
    held = np.cumsum(votes_of_sites[order]) / votes_of_sites.sum()
    by_site = scores[order[np.searchsorted(held, share - 1e-9)]]
    return min(float(by_site), threshold_for_sensitivity(scores, share))


def share_held(is_caught: NDArray[np.bool_], votes_of_sites: NDArray[np.float64]) -> float:
    """Return the share of the presences or of their sites, whichever is less."""
    return min(float(is_caught.mean()), float(np.average(is_caught, weights=votes_of_sites)))


def mean_scores(members: Sequence[HeldOut]) -> NDArray[np.float32]:
    return mean_suitability([m.scores for m in members], [m.weights for m in members])


def caught(ensemble: Ensemble, members: Sequence[HeldOut]) -> NDArray[np.bool_]:
    """Mark the presences that were suitable when they were held out."""
    thresholds = [member.threshold for member in ensemble.members]
    scores = [member.scores for member in members]
    prediction = combine(mean_scores(members), scores, thresholds, ensemble.cutoff)
    return prediction.suitable[members[0].presence] == 1
