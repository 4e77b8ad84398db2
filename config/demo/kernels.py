"""Fills numba's cache on another core while the demo prepares its database."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fieldfare.suitability.workers import available_cores


@contextmanager
def compiling_ahead() -> Iterator[None]:
    """Nothing waits for it: the demo compiles any kernel that it does not find in the cache."""
    if available_cores() < 2:
        yield
        return
    # A process, because numba compiles under the interpreter's lock.
    command = [sys.executable, "-P", "-m", __name__]
    environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[2])}
    with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as compiler:
        try:
            yield
        finally:
            compiler.terminate()


def call_kernels() -> None:
    """Do each kind of work on a few random rows, in the order that the demo needs them."""
    import numpy as np

    from fieldfare.ranges.table import range_table

    rows = np.random.default_rng(0).random((200, 3), dtype=np.float32)
    range_table(np.zeros(len(rows), int), rows[:, 0], rows[:, 1])

    from scipy.sparse import csr_array

    from fieldfare.learners.network import fit_network
    from fieldfare.suitability.recipe import DEFAULT_RECIPE, DEFAULT_SMALL_RECIPE
    from fieldfare.threat.forest import fit_forest
    from fieldfare.threat.preparation import Features

    presence = rows[:, 0] + rows[:, 1] > 1.3
    for recipe in (*DEFAULT_RECIPE, *DEFAULT_SMALL_RECIPE):
        recipe.build(0, categorical=[], seed=0, final=True).fit(rows, presence).predict(rows)
    found = csr_array(presence[:, None].astype(np.float32))
    network = fit_network(rows, found, ~presence, categorical=np.zeros(3, bool), seed=0)
    network.model(0).predict(np.ascontiguousarray(rows.T))

    none = np.empty((len(rows), 0))
    features = Features(rows, rows, np.zeros(3, bool), none.astype(np.intp), none)
    fit_forest(features, presence, np.random.default_rng(0))[0].scores(features)


if __name__ == "__main__":
    call_kernels()
