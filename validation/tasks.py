from procrastinate.contrib.django import app

from occurrences.models import StudyArea
from validation.jobs import policy_start
from validation.models.retraining import RetrainingPolicy


@app.periodic(cron="41 * * * *")
@app.task(queueing_lock="apply_retraining_policies")
def apply_retraining_policies(timestamp: int) -> None:
    """Each area gets a task of its own, so that a fault in one holds up no other."""
    for area in RetrainingPolicy.objects.values_list("area", flat=True):
        apply_retraining_policy.defer(area=area)


@app.task
def apply_retraining_policy(area: int) -> None:
    from validation.improving.automatic import candidates_promote

    study_area = StudyArea.objects.get(pk=area)
    candidates_promote(study_area)
    policy_start(study_area)
