"""How a map is retrained, and fits that are scored but not stored."""

from dataclasses import replace
from datetime import date

from fieldfare.improvement.rehearsal import Rehearsal, Stage
from fieldfare.progress import Progress
from fieldfare.suitability.rule import SmallestRule, VotesRule, parse_rule
from models_app.models.terms import terms_in_force
from models_app.trainer import Order, Trainer
from occurrences.models import StudyArea


def with_candidate_rule(order: Order, area: StudyArea, rule: str | None = None) -> Order:
    """Give an order the named rule, or else the smaller area that reaches the target.

    A map that aimed at the target itself would fall short of it half the time, and could never be
    supported. So it aims halfway from there to 100%, or higher if it did before.
    """
    aim = round((1 + terms_in_force(area, order.taxon).criteria.target) / 2, 4)
    if not isinstance(before := parse_rule(order.settings.rule), VotesRule):
        aim = max(aim, before.share)
    settings = replace(order.settings, rule=rule or str(SmallestRule(aim)))
    return replace(order, settings=settings)


def rehearse(
    trainer: Trainer, stage: Stage, order: Order, until: date, progress: Progress
) -> Rehearsal:
    return stage.rehearse(trainer.inputs(order, until).cells, order.settings, progress)
