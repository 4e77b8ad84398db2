from jobs.models import Job
from tests.support.routes import rules


def routes(world):
    job = Job.objects.create(title="Test", arguments={}, started_by=world.manager)
    return [
        *rules("manager", "jobs api-job-list"),
        *rules("visitor", "health"),
        *rules("manager", "job job_cancel job_retry", pk=job.pk),
        *rules("manager", "api-job-detail api-job-cancel api-job-retry", pk=job.pk),
    ]
