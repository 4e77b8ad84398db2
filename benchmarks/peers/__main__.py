"""Runs Fieldfare and its peers on the same data, model sizes and core, and prints the ratios."""

import argparse
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.peers.sides import Bench, Figures, measured, module
from fieldfare.metrics import auc

HERE = Path(__file__).parent
PARTS = ("simulated", "utah", "small", "command", "scoring")
# The sides of the simulated grids: 1 million cells, 260,000, 17 million and 188 million.
SIMULATED, SMALL, COUNTY, STATE = 1024, 512, 4124, 13_712
PYTHON_PEERS = "scikit-learn"


def show_ratio(work: str, peer: str, own: float, theirs: float, target: int) -> None:
    times = f"Fieldfare {own:.2f} s, {peer} {theirs:.1f} s"
    print(f"  {work}: {times}: {theirs / own:.1f}×, and the target is {target}×")


def show_sides(job: Figures, sides: dict[str, Figures]) -> None:
    for name, side in sides.items():
        aucs = [f"{m} {auc(job['presence'], s):.4f}" for m, s in sorted(side["held_out"].items())]
        rate = job["cells"] / side["projection"]
        print(f"  {name}: {rate:,.0f} cells a second, peak memory {side['peak_mb']:,.0f} MB")
        print(f"    held-out AUC: {', '.join(aucs)}")


class Parts:
    def __init__(self, bench: Bench, options: argparse.Namespace) -> None:
        self.bench, self.options = bench, options
        self.in_python = [options.peer_python, HERE / "five_members.py"]

    def simulated(self) -> None:
        self._five_members("simulated", SIMULATED)

    def utah(self) -> None:
        if self.options.utah:
            self._five_members("utah", self.options.utah.resolve())
        else:
            self.bench.not_run.append("any side on Utah: name its folder with --utah")

    def _five_members(self, name: str, source: int | Path) -> None:
        job = self.bench.job(name, "ensemble", source)
        in_r = [self.options.rscript, HERE / "five_members.R"]
        sides = {}
        for peer, command in (("R", in_r), (PYTHON_PEERS, self.in_python)):
            if figures := self.bench.peer(name, peer, command):
                sides[peer] = figures
        own = self.bench.side(name, "Fieldfare", module("product"))
        print(f"Five members, {name}: {len(job['presence']):,} rows, {job['cells']:,} cells")
        for peer, side in sides.items():
            targets = (15, 30) if peer == "R" else (5, 20)
            for work, target in zip(("training", "projection"), targets, strict=True):
                show_ratio(work, peer, own[work], side[work], target)
        show_sides(job, {"Fieldfare": own, **sides})

    def small(self) -> None:
        job = self.bench.job("small", "small", SMALL)
        peer = self.bench.peer("small", "ecospat", [self.options.rscript, HERE / "small_models.R"])
        sides = {"Fieldfare": self.bench.side("small", "Fieldfare", module("product"))}
        print(f"Small models: {len(job['layers'])} layers, {job['cells']:,} cells")
        if peer:
            sides["ecospat"] = peer
            own, theirs = (side["training"] + side["projection"] for side in sides.values())
            show_ratio("training and projection", "ecospat", own, theirs, 30)
        show_sides(job, sides)

    def command(self) -> None:
        """The peers' projection is scaled from their smaller simulated grid."""
        smaller = self.bench.job("simulated", "ensemble", SIMULATED)
        peer = self.bench.peer("simulated", PYTHON_PEERS, self.in_python)
        with TemporaryDirectory() as cache:
            for run in ("first run", "later run"):
                own = self._map_habitat("county", COUNTY, {"NUMBA_CACHE_DIR": cache})
                if peer:
                    theirs = peer["training"] + peer["projection"] * COUNTY**2 / smaller["cells"]
                    show_ratio(run, f"{PYTHON_PEERS} (scaled)", own["processor"], theirs, 12)

    def state(self) -> None:
        self._map_habitat("state", STATE, {})

    def _map_habitat(self, name: str, side: int, env: dict[str, str]) -> Figures:
        job, folder = self.bench.job(name, "records", side), self.bench.work / name / "Fieldfare"
        program = [sys.executable, "-m", "config", "map_habitat", "--json"]
        options = ["--taxon", job["taxon"], "--categorical", "classes", "--out", folder]
        own = measured([*program, job["records"], *job["layers"].values(), *options], folder, env)
        layers, maps = (
            sum(path.stat().st_size for path in place.glob("*.tif")) / 1e6
            for place in (folder.parent, folder)
        )
        print(
            f"map_habitat, {job['cells']:,} cells: {own['processor']:.1f} s "
            f"({own['elapsed']:.0f} s elapsed), peak memory {own['peak_mb']:,.0f} MB, "
            f"layers {layers:,.0f} MB, maps {maps:,.0f} MB"
        )
        return own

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
    add = parser.add_argument
    add("--parts", nargs="+", choices=[*PARTS, "state"], default=PARTS, help="all but state")
    add("--utah", type=Path, metavar="FOLDER", help="the files of docs/utah.md")
    add("--rscript", default="Rscript", help="the Rscript that has the R peers")
    add("--peer-python", default=sys.executable, help="the Python that has elapid")
    add("--cores", type=int, default=1, help="the peers are written for one")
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
