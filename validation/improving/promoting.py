"""Promotion under a manager's rule, on shadow scores alone."""

from dataclasses import replace
from typing import Any

import rasterio
from django.db import transaction

from accounts.audit import Via, acting
from fieldfare.improvement.promotion import proof
from fieldfare.rasters.sampling import values_at
from models_app.locks import lock_taxa
from models_app.models import ModelVersion, State
from models_app.versions import version_promote
from validation.improving.pairs import shadow_pairs
from validation.improving.selectors import policy_of
from validation.models.retraining import AutomaticPromotion, Comparison


def promotion_check(candidate: ModelVersion, current: ModelVersion) -> dict[str, Any] | None:
    """Say how a candidate stands under the rule, on or not. It is None for any other pair.

    Beyond the states of `proof`, it may be `too_large`, or `not_compared` as yet at equal area.
    """
    if (candidate.state, current.state) != (State.CANDIDATE, State.CURRENT):
        return None
    policy = policy_of(candidate.area)
    # Reports that were there before may be why this candidate was made, or was made this way.
    pairs = shadow_pairs(candidate, current, observation__created_at__gt=candidate.created_at)
    comparison = Comparison.between(candidate, current)
    if comparison and comparison.equal_area_above is not None:
        with rasterio.open(candidate.raster("suitability")) as dataset:
            pairs["new"] &= values_at(dataset, pairs["cell"]) > comparison.equal_area_above
    rivals = candidate.lineage().filter(state=State.CANDIDATE).count()
    check = proof(pairs, replace(current.criteria, alpha=current.criteria.alpha / max(rivals, 1)))
    if candidate.suitable_share > max(policy.largest_percent / 100, current.suitable_share):
        check["state"] = "too_large"
    elif check["state"] == "proven" and not comparison:
        check["state"] = "not_compared"
    return check | {"automatic": policy.promote}


@transaction.atomic
def promote_if_proven(candidate: ModelVersion) -> str:
    """Return the state of the check, which is `proven` if the candidate is now current."""
    lock_taxa([candidate.taxon.pk])
    candidate.refresh_from_db(fields=["state"])
    check = promotion_check(candidate, candidate.lineage().get(state=State.CURRENT))
    if not (check and check["automatic"]):
        return ""
    if check["state"] == "proven":
        with acting(Via.AUTOMATIC):
            version_promote(version=candidate)
        promotion = candidate.promotions.latest("pk")
        AutomaticPromotion.objects.create(promotion=promotion, evidence=check)
    return check["state"]
