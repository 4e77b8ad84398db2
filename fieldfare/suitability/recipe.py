"""The members, and how each is simplified when it overfits."""

from dataclasses import dataclass, replace
from typing import Any

from fieldfare.learners.base import Learner
from fieldfare.learners.boosted_trees import BoostedTrees
from fieldfare.learners.forest import BalancedForest
from fieldfare.learners.glm import GLM
from fieldfare.learners.mars import MARS
from fieldfare.learners.maxent import Maxent
from fieldfare.learners.small_forests import SmallForests
from fieldfare.learners.small_maxents import SmallMaxents
from fieldfare.suitability.settings import FULL_ENSEMBLE_CELLS


@dataclass(frozen=True)
class MemberRecipe:
    name: str
    label: str
    learner: type[Learner]
    # Parameters of the first attempt, then of ever simpler ones.
    attempts: tuple[dict[str, Any], ...]
    weight: float = 1.0  # in the ensemble's mean

    def build(self, attempt: int, *, categorical: list[int], seed: int, final: bool) -> Learner:
        learner = self.learner(**self.attempts[attempt])
        # Only the fit on all rows is scored on its own training rows.
        wanted = {"categorical": categorical, "random_state": seed, "out_of_bag": final}
        accepted = learner.get_params()
        return learner.set_params(**{key: wanted[key] for key in wanted if key in accepted})


# Every member estimates the chance of a presence when presences and background weigh the same.
# That is the common scale on which they are averaged.
PAPER_RECIPE = (
    MemberRecipe(
        "boosted_trees",
        "Boosted trees",
        BoostedTrees,
        ({}, {"max_depth": 2, "trees": 120}, {"max_depth": 1, "trees": 60}),
    ),
    MemberRecipe("glm", "GLM", GLM, ({}, {"penalty": 4.0}, {"penalty": 6.0, "squares": False})),
    MemberRecipe("mars", "MARS", MARS, ({}, {"penalty": 4.0}, {"penalty": 6.0, "max_terms": 7})),
    MemberRecipe(
        "maxent",
        "Maxent",
        Maxent,
        (
            {"output": "balanced"},
            {"output": "balanced", "multiplier": 2.5},
            {"output": "balanced", "multiplier": 4.0, "features": "lq"},
        ),
    ),
    MemberRecipe(
        "random_forest",
        "Random forest",
        BalancedForest,
        ({}, {"min_leaf_rows": 10}, {"min_leaf_rows": 10, "max_depth": 3}),
    ),
)
PAPER_SMALL_RECIPE = (
    MemberRecipe("small_maxents", "Maxent on pairs of layers", SmallMaxents, ({},)),
    MemberRecipe("small_forests", "Forests on pairs of layers", SmallForests, ({},)),
)

# The default's departures from the papers were chosen on spatial blocks of training records.
_WEIGHTS = {"boosted_trees": 1.0, "glm": 0.5, "mars": 0.5, "maxent": 1.0, "random_forest": 3.0}
DEFAULT_RECIPE = tuple(replace(member, weight=_WEIGHTS[member.name]) for member in PAPER_RECIPE)
DEFAULT_SMALL_RECIPE = (
    replace(PAPER_SMALL_RECIPE[0], attempts=({"features": "lqh"},)),
    PAPER_SMALL_RECIPE[1],
)


def recipes_for(name: str, presences: int) -> tuple[MemberRecipe, ...]:
    """Return the members that are fitted for one taxon alone."""
    if presences < FULL_ENSEMBLE_CELLS:
        return PAPER_SMALL_RECIPE if name == "paper" else DEFAULT_SMALL_RECIPE
    return PAPER_RECIPE if name == "paper" else DEFAULT_RECIPE
