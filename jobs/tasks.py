from procrastinate.contrib.django import app

from jobs.files import discard
from jobs.orphans import orphans_delete
from jobs.recovery import jobs_fail_abandoned, tasks_requeue_abandoned
from jobs.running import job_run, uploads_delete_old


@app.task
def run_job(job_id: int) -> None:
    job_run(job_id)


@app.periodic(cron="* * * * *")
@app.task(queueing_lock="fail_abandoned_jobs")
def fail_abandoned_jobs(timestamp: int) -> None:
    jobs_fail_abandoned()
    tasks_requeue_abandoned()


@app.periodic(cron="23 * * * *")
@app.task(queueing_lock="delete_old_uploads")
def delete_old_uploads(timestamp: int) -> None:
    uploads_delete_old()


@app.periodic(cron="47 4 * * *")
@app.task(queueing_lock="delete_orphans")
def delete_orphans(timestamp: int) -> None:
    orphans_delete()


@app.task
def discard_later(names: list[str]) -> None:
    discard(names)
