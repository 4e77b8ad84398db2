"""Five members in scikit-learn and elapid, projected with rasterio. It imports no Fieldfare.

Usage: python five_members.py MINUTES JOB.json RESULT.json
No fold starts after MINUTES, and the time of the others is scaled up.
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import rasterio
from elapid import MaxentModel
from numpy.typing import NDArray
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, SplineTransformer

CLASS_COLUMN = 0


def additive(curves: SplineTransformer) -> Pipeline:
    classes = OneHotEncoder(handle_unknown="ignore", sparse_output=False), [CLASS_COLUMN]
    return make_pipeline(
        make_column_transformer(classes, remainder=curves),
        LogisticRegression(alpha=0.01, class_weight="balanced", solver="newton-cholesky"),
    )


def fit(job: dict[str, Any], x: NDArray, y: NDArray) -> dict[str, Any]:
    boosting, forest = job["boosted_trees"], job["random_forest"]
    members = {
        "boosted_trees": HistGradientBoostingClassifier(
            max_iter=boosting["trees"],
            max_depth=boosting["max_depth"],
            learning_rate=boosting["learning_rate"],
            max_features=boosting["layer_fraction"],
            categorical_features=[CLASS_COLUMN],
            class_weight="balanced",
            early_stopping=False,
            random_state=0,
        ),
        # With no inner knot, a spline of degree 2 is a linear and a squared term.
        "glm": additive(SplineTransformer(n_knots=2, degree=2, include_bias=False)),
        # scikit-learn has no MARS. Hinges at fixed knots stand in for it, with no search.
        "mars": additive(SplineTransformer(n_knots=4, degree=1, knots="quantile")),
        "random_forest": RandomForestClassifier(
            forest["trees"],
            min_samples_leaf=forest["min_leaf_rows"],
            class_weight="balanced",
            max_samples=2 * int(y.sum()),
            random_state=0,
        ),
    }
    maxent = MaxentModel(["linear", "quadratic", "hinge", "product"], transform="logistic")
    fitted = {name: member.fit(x, y) for name, member in members.items()}
    return fitted | {"maxent": maxent.fit(x, y, categorical=[CLASS_COLUMN])}


def scores(members: dict[str, Any], x: NDArray) -> pd.DataFrame:
    return pd.DataFrame({name: member.predict_proba(x)[:, 1] for name, member in members.items()})


def project(members: dict[str, Any], paths: list[str]) -> None:
    layers = [rasterio.open(path) for path in paths]
    with rasterio.open("map.tif", "w", **layers[0].profile | {"count": 3}) as output:
        for _, window in output.block_windows():
            values = np.array([layer.read(1, window=window) for layer in layers])
            complete = np.isfinite(values).all(axis=0)
            bands = np.full((3, *complete.shape), np.nan, np.float32)
            if complete.any():
                found = scores(members, values[:, complete].T).to_numpy()
                votes = (found >= 0.5).sum(axis=1)
                bands[:, complete] = found.mean(axis=1), votes, votes >= 1
            output.write(bands, window=window)


def main() -> None:
    deadline = time.monotonic() + 60 * float(sys.argv[1])
    job = json.loads(Path(sys.argv[2]).read_text())
    names = sorted(job["layers"], key=lambda name: name != "classes")
    rows = pd.read_csv(job["rows"])
    x, y = rows[names].to_numpy(np.float32), rows["presence"].to_numpy()

    started = time.process_time()
    members = fit(job, x, y)
    fitted = time.process_time()
    project(members, [job["layers"][name] for name in names])
    projected, parts = time.process_time(), []
    for _, fold in rows.groupby("fold"):
        training = rows.index.difference(fold.index)
        members = fit(job, x[training], y[training])
        parts.append(scores(members, x[fold.index]).set_index(fold.index))
        if time.monotonic() > deadline:
            break
    all_folds = (time.process_time() - projected) / len(parts) * rows["fold"].nunique()

    held_out = pd.concat(parts)
    held_out["ensemble"] = held_out.mean(axis=1)
    result = {
        "training": fitted - started + all_folds,
        "projection": projected - fitted,
        "folds": len(parts),
        "rows": held_out.index.tolist(),
        "held_out": held_out.to_dict("list"),
    }
    Path(sys.argv[3]).write_text(json.dumps(result))


if __name__ == "__main__":
    main()
