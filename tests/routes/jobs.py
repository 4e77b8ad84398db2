from jobs.models import Job
from tests.support.routes import rules


def routes(world):
    job = Job.objects.create(title="Test", arguments={}, started_by=world.manager)
    return [
        *rules("manager", "jobs"),
        *rules("manager", "job job_cancel api-job-detail", pk=job.pk),
    ]
