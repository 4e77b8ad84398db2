"""Turns a rule into the cut-off that draws the map."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from fieldfare.errors import CannotModelError
from fieldfare.metrics import threshold_for_sensitivity
from fieldfare.suitability.cross_validation import HeldOut
from fieldfare.suitability.ensemble import Cutoff, Ensemble, combine, mean_suitability
from fieldfare.suitability.rule import Rule, SensitivityRule, VotesRule


def apply_rule(
    rule: Rule,
    ensemble: Ensemble,
    by_block: Sequence[HeldOut] | None,
    landscape: Callable[[tuple[str, ...]], NDArray[np.float32]],
) -> tuple[Rule, Ensemble]:
    """Return the rule that is used, and the ensemble with its cut-off.

    `landscape` gives the named layers at a sample of the area's cells, on which area is measured.
    """
    if isinstance(rule, VotesRule):
        votes = min(rule.votes, len(ensemble.members))
        return rule, replace(ensemble, cutoff=Cutoff("votes", votes))
    if by_block is None:
        raise CannotModelError(f"{rule} needs spatial cross-validation, which failed here.")
    threshold = threshold_for_sensitivity(mean_scores(by_block)[by_block[0].presence], rule.share)
    by_mean = replace(ensemble, cutoff=Cutoff("suitability", threshold))
    if isinstance(rule, SensitivityRule):
        return rule, by_mean
    _, by_votes = apply_rule(VotesRule(1), ensemble, by_block, landscape)
    if held_out_sensitivity(by_votes, by_block) >= rule.share:
        values = landscape(ensemble.layers)
        if by_votes.predict(values).suitable.sum() < by_mean.predict(values).suitable.sum():
            return VotesRule(1), by_votes
    return SensitivityRule(rule.share), by_mean


def mean_scores(members: Sequence[HeldOut]) -> NDArray[np.float32]:
    return mean_suitability([m.scores for m in members], [m.weights for m in members])


def held_out_sensitivity(ensemble: Ensemble, members: Sequence[HeldOut]) -> float:
    thresholds = [member.threshold for member in ensemble.members]
    scores = [member.scores for member in members]
    prediction = combine(mean_scores(members), scores, thresholds, ensemble.cutoff)
    return float(prediction.suitable[members[0].presence].mean())
