"""Runs Fieldfare and its peers on the same data, model sizes and core, and prints the ratios."""

import argparse
import json
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.peers.report import show_ratio, show_sides
from benchmarks.peers.sides import Bench, Figures, measured, module

HERE = Path(__file__).parent
PARTS = ("simulated", "utah", "county", "small", "command", "scoring")
# The sides of the simulated grids: 1 million cells, 260,000, 17 million and 188 million.
SIMULATED, SMALL, COUNTY, STATE = 1024, 512, 4124, 13_712
PYTHON_PEERS = "scikit-learn"


class Parts:
    def __init__(self, bench: Bench, options: argparse.Namespace) -> None:
        self.bench, self.options = bench, options
        self.in_python = [options.peer_python, HERE / "five_members.py", options.peer_minutes]
        self.in_r = [options.rscript, HERE / "five_members.R", options.peer_minutes]

    def simulated(self) -> None:
        self._five_members("simulated", SIMULATED)

    def utah(self) -> None:
        if self.options.utah:
            self._five_members("utah", self.options.utah.resolve())
        else:
            self.bench.not_run.append("any side on Utah: name its folder with --utah")

    def _five_members(self, name: str, source: int | Path) -> None:
        job, peers = self.bench.job(name, "ensemble", source), {}
        for peer, command in (("R", self.in_r), (PYTHON_PEERS, self.in_python)):
            if figures := self.bench.peer(name, peer, command):
                peers[peer] = figures
        own = self.bench.side(name, "Fieldfare", module("product"))
        print(f"Five members, {name}: {len(job['presence']):,} rows, {job['cells']:,} cells")
        for peer, side in peers.items():
            for_training, for_projection = (15, 30) if peer == "R" else (5, 20)
            scaled = len(side["rows"]) < len(job["presence"])
            label = f"{peer} (scaled from {side['folds']} of the folds)" if scaled else peer
            show_ratio("training", label, own["training"], side["training"], for_training)
            show_ratio("projection", peer, own["projection"], side["projection"], for_projection)
        show_sides(job, own, peers)

    def small(self) -> None:
        job = self.bench.job("small", "small", SMALL)
        peer = self.bench.peer("small", "ecospat", [self.options.rscript, HERE / "small_models.R"])
        own = self.bench.side("small", "Fieldfare", module("product"))
        print(f"Small models: {len(job['layers'])} layers, {job['cells']:,} cells")
        if peer:
            ours, theirs = (side["training"] + side["projection"] for side in (own, peer))
            show_ratio("training and projection", "ecospat", ours, theirs, 30)
        show_sides(job, own, {"ecospat": peer} if peer else {})

    def command(self) -> None:
        """The peers' projection is scaled from their smaller simulated grid."""
        smaller = self.bench.job("simulated", "ensemble", SIMULATED)
        peer = self.bench.peer("simulated", PYTHON_PEERS, self.in_python)
        own = self._map_habitat("county", COUNTY, {})
        if peer:
            theirs = peer["training"] + peer["projection"] * COUNTY**2 / smaller["cells"]
            show_ratio("whole process", f"{PYTHON_PEERS} (scaled)", own["processor"], theirs, 12)

    def cold(self) -> None:
        """The first run compiles the kernels into an empty cache, and the second finds them."""
        with TemporaryDirectory() as cache:
            for _ in range(2):
                self._map_habitat("park", SMALL, {"NUMBA_CACHE_DIR": cache})

    def county(self) -> None:
        """On a larger grid, opening files no longer counts. The peers' time is scaled by cells."""
        own = self._projected_onto("county", "records", COUNTY)
        print(f"A county: {own['mapped']:,} cells, peak memory {own['peak_mb']:,.0f} MB")
        for peer, command, target in (("R", self.in_r, 30), (PYTHON_PEERS, self.in_python, 20)):
            if side := self.bench.peer("simulated", peer, command):
                theirs = side["projection"] * own["mapped"] / SIMULATED**2
                show_ratio("projection", f"{peer} (scaled)", own["projection"], theirs, target)

    def _projected_onto(self, name: str, kind: str, side: int) -> Figures:
        """Train on the simulated grid, and project onto a larger one that has it as a corner."""
        job = self.bench.job("simulated", "ensemble", SIMULATED) | {"workers": self.options.workers}
        job["layers"] = self.bench.job(name, kind, side)["layers"]
        (folder := self.bench.work / name / "projected").mkdir(exist_ok=True)
        (folder / "job.json").write_text(json.dumps(job))
        return self.bench.side(f"{name}/projected", "Fieldfare", module("product"))

    def state(self) -> None:
        own = self._projected_onto("state", "layers", STATE)
        print(
            f"A state: {own['mapped']:,} cells projected in {own['projection']:.0f} s, peak memory "
            f"{own['peak_mb']:,.0f} MB, and the target is under 2,000.",
            self._sizes("state", "projected"),
        )

    def _map_habitat(self, name: str, side: int, env: dict[str, str]) -> Figures:
        job, folder = self.bench.job(name, "records", side), self.bench.work / name / "Fieldfare"
        program = [sys.executable, "-m", "config", "map_habitat", "--json"]
        options = ["--taxon", job["taxon"], "--categorical", "classes", "--out", folder]
        own = measured([*program, job["records"], *job["layers"].values(), *options], folder, env)
        print(
            f"map_habitat, {job['cells']:,} cells: {own['processor']:.1f} s, "
            f"peak memory {own['peak_mb']:,.0f} MB. {self._sizes(name)}"
        )
        return own

    def _sizes(self, name: str, run: str = ".") -> str:
        layers, maps = (
            sum(path.stat().st_size for path in (self.bench.work / name).glob(pattern)) / 1e6
            for pattern in ("*.tif", f"{run}/Fieldfare/*.tif")
        )
        return f"Layers: {layers:,.0f} MB. Maps: {maps:,.0f} MB."

    def scoring(self) -> None:
        self.bench.job("county", "records", COUNTY)
        peer = self.bench.peer("county", "rasterio", [*module("scoring"), "rasterio"])
        own = self.bench.side("county", "scores", [*module("scoring"), "fieldfare"])
        print(f"A million reports: {own['suitable']:,} in suitable cells")
        if peer:
            show_ratio("scoring", "rasterio.sample", own["scoring"], peer["scoring"], 20)
            print(f"  rasterio.sample finds {peer['suitable']:,}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.peers", description=__doc__)
    add, every_part = parser.add_argument, [*PARTS, "cold", "state"]
    add("--parts", nargs="+", choices=every_part, default=PARTS, help="all but cold and state")
    add("--utah", type=Path, metavar="FOLDER", help="the files of docs/utah.md")
    add("--rscript", default="Rscript", help="the Rscript that has the R peers")
    add("--peer-python", default=sys.executable, help="the Python that has elapid")
    add("--peer-minutes", default="inf", help="after this, a peer starts no further fold")
    add("--cores", type=int, default=1, help="the peers are written for one")
    add("--workers", type=int, help="threads that project a county or state")
    add("--work", type=Path, help="keeps the inputs and the peers' results, for a later run")
    options = parser.parse_args()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[-options.cores :])
    print(f"Times are processor time. Cores: {options.cores}.")
    with TemporaryDirectory() as scratch:
        bench = Bench((options.work or Path(scratch)).resolve())
        for part in options.parts:
            getattr(Parts(bench, options), part)()
            sys.stdout.flush()
    for reason in bench.not_run:
        print(f"Could not run {reason}")


if __name__ == "__main__":
    main()
