"""The stump and the tree, in terms that a reader can follow."""

from typing import Any, cast

from scipy.special import expit

from fieldfare.threat.calibration import log_odds
from fieldfare.threat.columns import Columns
from fieldfare.threat.methods import Fitted
from fieldfare.threat.trees import LEAF, Trees


def stump_boundary(fitted: Fitted) -> dict[str, Any] | None:
    """Return the EOO at which the stump splits, and the leaf on each side. None if it has none."""
    stump = cast(Trees | None, fitted.members.get("stump"))
    if stump is None or stump.feature[0] == LEAF:
        return None
    below, above = (_node(fitted, "stump", stump.left[0] + side) for side in (0, 1))
    return {"eoo_km2": float(stump.threshold[0]), "below": below, "above": above}


def tree_outline(fitted: Fitted, columns: Columns, node: int = 0) -> dict[str, Any]:
    """Return nested nodes. A split has `predictor`, `at_most`, and the nodes `yes` and `no`."""
    tree, outline = cast(Trees, fitted.members["tree"]), _node(fitted, "tree", node)
    if tree.feature[node] == LEAF:
        return outline
    return outline | {
        "predictor": columns.measures[tree.feature[node]],
        "at_most": float(tree.threshold[node]),
        "yes": tree_outline(fitted, columns, tree.left[node]),
        "no": tree_outline(fitted, columns, tree.left[node] + 1),
    }


def _node(fitted: Fitted, method: str, node: int) -> dict[str, Any]:
    tree, (intercept, slope) = cast(Trees, fitted.members[method]), fitted.lines[method]
    chance = float(expit(intercept + slope * log_odds(tree.share[node].astype(float))))
    threatened = chance >= fitted.threshold
    return {"taxa": int(tree.size[node]), "probability": chance, "threatened": threatened}
