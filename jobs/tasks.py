from procrastinate.contrib.django import app

from jobs.running import job_run, jobs_fail_abandoned


@app.task
def run_job(job_id: int) -> None:
    job_run(job_id)


@app.periodic(cron="* * * * *")
@app.task(queueing_lock="fail_abandoned_jobs")
def fail_abandoned_jobs(timestamp: int) -> None:
    jobs_fail_abandoned()
