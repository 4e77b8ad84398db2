"""Runs tasks on plain threads, which use every core as the kernels release the interpreter's lock,
or on a Dask cluster.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import Any

SCHEDULER_SETTING = "FIELDFARE_DASK_SCHEDULER"


def available_cores() -> int:
    return os.process_cpu_count() or 1


@contextmanager
def results_in_order[Task, Result](
    work: Callable[[Task], Result], tasks: Iterable[Task], workers: int | None
) -> Iterator[Iterator[Result]]:
    """Yield an iterator over the results. Leaving the block abandons the tasks not yet begun.

    Only a few tasks run ahead of the reader, which bounds the memory that results hold.
    """
    workers = workers or available_cores()
    pool = ThreadPoolExecutor(workers)

    def results() -> Iterator[Result]:
        pending: deque[Future[Result]] = deque()
        for task in tasks:
            pending.append(pool.submit(work, task))
            if len(pending) > 2 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()

    try:
        yield results()
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def results_anywhere[Result](
    work: Callable[[Any], Result],
    tasks: Iterable[Any],
    workers: int | None,
    *,
    read: Callable[[Any], Any] = lambda task: task,
    most_here: int | None = None,
    most_sent: int | None = None,
) -> Iterator[Iterator[Result]]:
    """As `results_in_order`, but on the cluster if one is set and `workers` is not.

    `read` always runs on this machine, and turns a task into what `work` is given, so `work`
    must open no file. The limits are on the tasks under way at once, here or on the cluster.
    """
    with ExitStack() as running:
        remote, threads, most = None, workers or available_cores(), most_here
        if not workers and (address := os.environ.get(SCHEDULER_SETTING)):
            from fieldfare.cluster import on_cluster

            work = remote = running.enter_context(on_cluster(work, address))
            # One task travels while another runs.
            threads, most = 2 * remote.threads(), most_sent
        results = running.enter_context(
            results_in_order(lambda task: work(read(task)), tasks, min(threads, most or threads))
        )
        if remote:
            running.callback(remote.abandon)
        yield results
