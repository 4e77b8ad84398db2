"""Prints the sides' figures."""

import numpy as np

from benchmarks.peers.sides import Figures
from fieldfare.metrics import auc


def show_ratio(work: str, peer: str, own: float, theirs: float, target: int) -> None:
    times = f"Fieldfare {own:.2f} s, {peer} {theirs:.1f} s"
    print(f"  {work}: {times}: {theirs / own:.1f}×, and the target is {target}×")


def show_sides(job: Figures, own: Figures, peers: dict[str, Figures]) -> None:
    """Each peer's AUC stands beside Fieldfare's on the rows that the peer held out."""
    presence = np.array(job["presence"])
    for name, side in {"Fieldfare": own, **peers}.items():
        rate = job["cells"] / side["projection"]
        print(f"  {name}: {rate:,.0f} cells a second, peak memory {side['peak_mb']:,.0f} MB")
        rows = side.get("rows", slice(None))
        for member, scores in sorted(side["held_out"].items()):
            ours = auc(presence[rows], np.array(own["held_out"][member])[rows])
            beside = "" if side is own else f", and Fieldfare's is {ours:.4f}"
            print(f"    held-out AUC of {member}: {auc(presence[rows], scores):.4f}{beside}")
