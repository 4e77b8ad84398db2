"""One fault in one piece of work, and all that is checked afterwards."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import timedelta

import httpx2
from django.conf import settings

from config.scratch import scratch_folder
from jobs.files import names_in_rows, stored_names
from jobs.models import UNFINISHED, Job, JobState
from jobs.orphans import orphans_delete
from scripts.faults.checks import check_consistent
from scripts.faults.site import Site, wait_for
from scripts.faults.work import Island, Work

# Each kind of work writes here last, when it has stored its files and written its other rows.
LAST_TABLE = "validation_score"


def trial(site: Site, island: Island, kind: str, fault: str) -> str:
    """Return what became of the work."""
    work = getattr(island, "an_import" if kind == "import" else f"a_{kind}")()
    with ThreadPoolExecutor(1) as pool, ExitStack() as damage:
        if fault == "full_disk":
            damage.enter_context(site.fill_disk())
            reply = _send(site, work)
        else:
            with site.holding(LAST_TABLE) as wait_for_the_middle:
                sending = pool.submit(_send, site, work)
                wait_for_the_middle()
                if kind in ("import", "training"):
                    sending.result()
                assert work.made() == 0, "Unfinished work shows"
                damage.enter_context(getattr(site, fault)())
            reply = sending.result()
        if "disk" in fault:
            wait_for("the work to meet the full disk", _jobs_ended_or_database_down)
    site.wait_until_well()
    wait_for("the jobs to end", lambda: not Job.objects.filter(state__in=UNFINISHED).exists())
    outcome, is_acknowledged = _outcome(reply)
    allowed = [work.whole] if is_acknowledged else [0, work.whole]
    made = work.made()
    assert made in allowed, f"{made} of {work.whole} stored after: {outcome}"
    check_consistent()
    if not made:
        _try_again(site, work, reply)
        check_consistent()
    return f"{outcome} {'All stored.' if made else 'Nothing stored; the second try worked.'}"


def check_tidy() -> str:
    """Sweep as the worker does each night, without its days of grace."""
    deleted = orphans_delete(kept_for=timedelta(0))
    named = tuple(names_in_rows())
    strays = [name for name in stored_names() if not name.startswith(named)]
    assert not strays, f"No row names {strays}"
    with scratch_folder(settings.HOME):
        pass  # as the next command, which clears what a killed process left
    assert not (left := list((settings.HOME / "scratch").iterdir())), f"{left} were left"
    check_consistent()
    return f"{len(deleted)} orphaned folders deleted; no stray or temporary file is left."


def _send(site: Site, work: Work) -> httpx2.Response | None:
    try:
        return work.send(site.client)
    except httpx2.TransportError:
        return None


def _jobs_ended_or_database_down() -> bool:
    return bool(settings.EMBEDDED_SERVER.ping()) or not (
        Job.objects.filter(state__in=UNFINISHED).exists()
    )


def _outcome(reply: httpx2.Response | None) -> tuple[str, bool]:
    if reply is None:
        return "No answer.", False
    if reply.status_code == 202:
        job = Job.objects.get(pk=reply.json()["id"])
        if job.state == JobState.DONE:
            return "Job done.", True
        assert job.state == JobState.FAILED and job.lines, f"The job is {job.state}"
        return f"Job failed: {job.lines[0]}", False
    if reply.is_success:
        return f"{reply.status_code}.", True
    assert reply.status_code == 503, f"{reply.status_code}: {reply.text}"
    return f"503: {reply.json()['detail']}", False


def _try_again(site: Site, work: Work, reply: httpx2.Response | None) -> None:
    if reply is not None and reply.status_code == 202:
        site.client.post(f"/api/jobs/{reply.json()['id']}/retry/").raise_for_status()
    else:
        work.send(site.client).raise_for_status()
    wait_for("the second try", lambda: not Job.objects.filter(state__in=UNFINISHED).exists())
    assert work.made() == work.whole, f"The second try stored {work.made()} of {work.whole}"
