from procrastinate.contrib.django import app

from occurrences.imports.drafts import drafts_discard_old
from occurrences.ranges.updating import ranges_catch_up
from occurrences.sync.services import syncs_start_due


@app.periodic(cron="*/15 * * * *")
@app.task(queueing_lock="start_due_syncs")
def start_due_syncs(timestamp: int) -> None:
    syncs_start_due()


@app.periodic(cron="17 * * * *")
@app.task(queueing_lock="discard_old_drafts")
def discard_old_drafts(timestamp: int) -> None:
    drafts_discard_old()


@app.periodic(cron="* * * * *")
@app.task(queueing_lock="update_ranges")
def update_ranges(timestamp: int = 0) -> None:
    ranges_catch_up()
