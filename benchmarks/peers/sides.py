"""Runs each side of a job as a process of its own, and measures it."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

CHECKOUT = Path(__file__).parents[2]
Figures = dict[str, Any]


def module(name: str) -> list[str]:
    return [sys.executable, "-m", f"benchmarks.peers.{name}"]


def measured(command: Sequence[Any], folder: Path, env: Mapping[str, str] | None = None) -> Figures:
    """Return a whole process's times and peak memory, or raise ChildProcessError."""
    folder.mkdir(parents=True, exist_ok=True)
    env = {**os.environ, "PYTHONPATH": str(CHECKOUT), **(env or {})}
    with (folder / "log.txt").open("w+") as log:
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, env=env, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            log.seek(0)
            raise ChildProcessError(" ".join(log.read().splitlines()[-3:]))
    return {
        "elapsed": time.perf_counter() - started,
        "processor": usage.ru_utime + usage.ru_stime,
        "peak_mb": usage.ru_maxrss / 1024,
    }


@dataclass
class Bench:
    """Inputs and peers' results that `work` already holds are used again."""

    work: Path
    not_run: list[str] = field(default_factory=list)

    def job(self, name: str, kind: str, source: int | Path) -> Figures:
        folder = self.work / name
        if not (folder / "job.json").exists():
            print(f"Making the inputs of {name}", file=sys.stderr)
            measured([*module("jobs"), kind, str(source), folder], folder)
        return json.loads((folder / "job.json").read_text())

    def side(self, job: str, name: str, command: Sequence[Any]) -> Figures:
        print(f"Running {name} on {job}", file=sys.stderr)
        folder = self.work / job / name
        whole = measured([*command, folder.parent / "job.json", folder / "result.json"], folder)
        return whole | json.loads((folder / "result.json").read_text())

    def peer(self, job: str, name: str, command: Sequence[Any]) -> Figures | None:
        kept = self.work / job / f"{name}.json"
        if not kept.exists():
            try:
                kept.write_text(json.dumps(self.side(job, name, command)))
            except OSError as error:
                self.not_run.append(f"{name} on {job}: {error}")
                return None
        return json.loads(kept.read_text())
