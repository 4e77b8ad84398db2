"""Plain threads. The kernels release the interpreter's lock, so these use every core."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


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
