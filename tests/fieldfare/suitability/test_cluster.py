"""Against a real scheduler and worker processes, on loopback."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import distributed
import numpy as np
import pytest

import fieldfare
from fieldfare import cluster as remote
from fieldfare.errors import CancelledError, FieldfareError, InputError
from fieldfare.rasters.grid import Grid
from fieldfare.suitability.community import Community
from fieldfare.suitability.habitat_map import make_habitat_map
from fieldfare.suitability.projection import project
from fieldfare.suitability.settings import Settings
from fieldfare.suitability.storage import load_ensemble
from fieldfare.suitability.workers import SCHEDULER_SETTING, results_anywhere

LOOPBACK = ("--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0")


def start(processes, folder, program, *arguments):
    process = subprocess.Popen(
        [sys.executable, "-m", f"distributed.cli.dask_{program}", *LOOPBACK, *arguments],
        cwd=folder,
        env={**os.environ, "PYTHONPATH": str(Path(fieldfare.__file__).parents[1])},
        stderr=subprocess.DEVNULL,
    )
    processes.callback(process.wait)
    processes.callback(process.kill)
    return process


def start_cluster(processes, folder, workers):
    contact = f"--scheduler-file={folder / 'scheduler.json'}"
    scheduler = start(processes, folder, "scheduler", "--port=0", contact)
    alone = (contact, "--nthreads=1", "--no-nanny", f"--local-directory={folder}")
    started = [start(processes, folder, "worker", *alone) for _ in range(workers)]
    client = distributed.Client(
        scheduler_file=str(folder / "scheduler.json"), timeout=90, set_as_default=False
    )
    processes.callback(client.close)
    if workers:
        client.wait_for_workers(workers, timeout=90)
    address = client.scheduler.address
    return SimpleNamespace(address=address, client=client, scheduler=scheduler, workers=started)


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with ExitStack() as processes:
        yield start_cluster(processes, tmp_path_factory.mktemp("cluster"), workers=2)


@pytest.fixture
def cluster(running, monkeypatch):
    monkeypatch.setenv(SCHEDULER_SETTING, running.address)
    return running


def make(landscape, folder, **options):
    make_habitat_map(
        presence_cells=landscape.presences,
        group_cells=landscape.group,
        stack=landscape.stack,
        out_dir=folder,
        settings=Settings(folds=3, spatial_folds=2),
        **options,
    )
    return folder


@pytest.fixture(scope="module")
def made_here(landscape, tmp_path_factory):
    return make(landscape, tmp_path_factory.mktemp("here"), workers=2)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def run(work, tasks, workers=None):
    with results_anywhere(work, tasks, workers) as results:
        return list(results)


def test_a_cluster_makes_the_same_files(cluster, landscape, made_here, tmp_path):
    def tasks_run():
        return cluster.client.run(lambda dask_worker: dask_worker.state.executed_count)

    before = tasks_run()
    assert contents(make(landscape, tmp_path)) == contents(made_here)
    assert all(count >= before[worker] + 5 for worker, count in tasks_run().items())


def test_a_cluster_fits_the_shared_networks_folds_alike(cluster, make_rows):
    rng = np.random.default_rng(0)
    sites = make_rows({name: rng.normal(size=200) for name in "ab"}, np.ones(200, bool))
    group = sites, [np.arange(40), np.arange(40, 200)], sites.presence, Settings(folds=2)
    rows = replace(sites, presence=np.arange(200) < 40)
    there, here = (Community(*group).decision(0, rows, [], n).trial.held_out for n in (None, 1))
    np.testing.assert_array_equal(there.scores, here.scores)


def test_a_number_of_workers_keeps_the_work_here(cluster):
    assert run(lambda _: os.getpid(), [0], workers=1) == [os.getpid()]
    assert run(lambda _: os.getpid(), [0])[0] in [worker.pid for worker in cluster.workers]


def test_a_functions_data_reaches_each_worker_once(cluster, tmp_path):
    log = str(tmp_path / "arrivals")

    def arrive():
        with Path(log).open("a") as file:
            print(os.getpid(), file=file)

    class Data:
        def __reduce__(self):
            return arrive, ()

    data = Data()
    pids = run(lambda _: data or time.sleep(0.02) or os.getpid(), range(30))
    assert sorted(map(int, Path(log).read_text().split())) == sorted(set(pids))


def test_a_tasks_own_error_reaches_the_caller(cluster):
    def refuse(task):
        raise InputError(f"Not {task}.")

    with pytest.raises(InputError, match="Not 7"):
        run(refuse, [7])


def test_workers_with_other_code_are_refused(cluster, monkeypatch):
    monkeypatch.setattr(remote, "release", lambda: "another")
    with pytest.raises(FieldfareError, match="another release"):
        run(abs, [1])


def test_cancelling_drops_the_tasks_and_few_were_sent(cluster):
    taken = []
    with (
        pytest.raises(CancelledError),
        results_anywhere(time.sleep, range(1000), None, read=lambda n: taken.append(n) or 0.1) as r,
    ):
        next(r)
        raise CancelledError
    assert len(taken) <= 9
    deadline = time.monotonic() + 20
    while cluster.client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks)):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_killing_a_worker_midway_gives_the_same_rasters(
    cluster, landscape, made_here, tmp_path, monkeypatch
):
    windows, victim, killed_at = Grid.windows, cluster.workers[0], []
    monkeypatch.setattr(Grid, "windows", lambda grid: windows(grid, 16))

    def kill_once_it_holds_tasks(share, message):
        if share > 0.2 and not killed_at:
            addresses = {pid: address for address, pid in cluster.client.run(os.getpid).items()}
            victim.send_signal(signal.SIGSTOP)  # so that it cannot finish what it is given
            if cluster.client.processing()[addresses[victim.pid]]:
                victim.kill()
                killed_at.append(share)
            else:
                victim.send_signal(signal.SIGCONT)

    ensemble = load_ensemble(made_here)
    project(ensemble, landscape.stack, tmp_path / "there", progress=kill_once_it_holds_tasks)
    project(ensemble, landscape.stack, tmp_path / "here", workers=1)

    assert killed_at[0] < 1 and victim.wait(5) == -signal.SIGKILL
    assert contents(tmp_path / "there") == contents(tmp_path / "here")


def test_a_scheduler_without_workers_or_one_that_dies_is_named(tmp_path, monkeypatch):
    with ExitStack() as processes:
        empty = start_cluster(processes, tmp_path, workers=0)
        empty.client.close()
        monkeypatch.setenv(SCHEDULER_SETTING, empty.address)
        with monkeypatch.context() as patch, pytest.raises(FieldfareError, match="has no workers"):
            patch.setattr(remote, "SECONDS_WITHOUT_WORKERS", 0)
            run(abs, [1])
        monkeypatch.setattr(remote, "SECONDS_TO_CONNECT", 3)
        with (
            pytest.raises(FieldfareError, match=f"{empty.address} was lost"),
            remote.on_cluster(abs, empty.address) as work,
        ):
            empty.scheduler.kill()
            work(1)


def test_a_scheduler_that_cannot_be_reached_is_named(monkeypatch):
    monkeypatch.setattr(remote, "SECONDS_TO_CONNECT", 0.3)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        monkeypatch.setenv(SCHEDULER_SETTING, address)
        with pytest.raises(FieldfareError, match=f"{address} cannot be reached"):
            run(abs, [1])


def test_a_missing_extra_is_named(cluster, monkeypatch):
    monkeypatch.delitem(sys.modules, "fieldfare.cluster")
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(FieldfareError, match=r"Install fieldfare\[cluster\]"):
        run(abs, [1])
