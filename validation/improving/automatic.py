"""Carrying out an area's policy."""

from collections.abc import Sequence

from django.db import transaction

from fieldfare.progress import Progress, silent
from models_app.models import ModelVersion, State
from models_app.training import TrainingOutcome
from models_app.versions import version_retire
from occurrences.models import StudyArea
from validation.improving.comparing import comparison_make
from validation.improving.promoting import promote_if_proven
from validation.improving.selectors import policy_of, rival_of
from validation.models.retraining import Attempt
from validation.retraining import candidates_train


def candidates_promote(area: StudyArea) -> list[ModelVersion]:
    """Promote the candidates that have proved better, if the policy says so. Newest first."""
    if not policy_of(area).promote:
        return []
    promoted = []
    for candidate in ModelVersion.objects.filter(area=area, state=State.CANDIDATE).order_by("-pk"):
        state = promote_if_proven(candidate)
        if state == "not_compared":
            comparison_make(candidate, rival_of(candidate))
            state = promote_if_proven(candidate)
        if state == "proven":
            promoted.append(candidate)
    return promoted


def attempts_run(attempt_ids: Sequence[int], progress: Progress = silent) -> TrainingOutcome:
    """Train each attempt's candidate, which takes the place of the policy's earlier one."""
    rows = Attempt.objects.filter(pk__in=attempt_ids, version__state=State.CURRENT)
    versions = [row.version for row in rows.select_related("version__taxon").order_by("pk")]
    if not versions:
        return TrainingOutcome()

    @transaction.atomic
    def claim(candidate: ModelVersion) -> None:
        lineage = candidate.lineage()
        for earlier in lineage.filter(state=State.CANDIDATE, made_by_policy__isnull=False):
            version_retire(version=earlier)
        Attempt.objects.filter(pk__in=attempt_ids, version__in=lineage).update(candidate=candidate)

    return candidates_train(versions, on_stored=claim, progress=progress)
