"""Make a small sample of each stored format, and note what a release must read from it.

    python -m scripts.format_samples [backup] [habitat_model] [threat_model]

Each goes to tests/samples/NAME-VERSION. The samples of earlier format versions stay.
"""

import io
import json
import os
import shutil
import sys
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZipFile

import numpy as np
import pandas as pd
import rasterio
import shapely
from PIL import Image
from scipy.sparse import csr_array

from config.backup import archive
from config.database.server import EmbeddedServer
from config.startup import open_site
from fieldfare.learners.network import fit_network
from fieldfare.suitability import storage
from fieldfare.suitability.ensemble import Member
from fieldfare.suitability.recipe import PAPER_RECIPE, PAPER_SMALL_RECIPE
from fieldfare.suitability.settings import Settings
from fieldfare.suitability.training import train_ensemble
from fieldfare.suitability.training_rows import TrainingRows
from fieldfare.threat import storage as threat_storage
from fieldfare.threat.settings import ThreatSettings
from fieldfare.threat.training import train_threat_model

SAMPLES = Path(__file__).resolve().parents[1] / "tests" / "samples"
SETTINGS = Settings(folds=2, spatial_folds=2, background_cells=100, overfitting_limit=1)
WEST, SOUTH, SIDE = 10.0, 50.0, 0.2  # the sample site's area, in degrees
Expected = dict[str, Any]


def habitat_model(folder: Path) -> Expected:
    """An ensemble with a member of every learner, and so of every form."""
    rng, count = np.random.default_rng(0), 160
    values = np.column_stack([rng.normal(size=(count, 2)), rng.integers(3, size=count)])
    presence = values @ [2, -1, 1] + rng.normal(size=count) > 2.5
    rows = TrainingRows(
        ("heat", "rain", "soil"),
        np.array([False, False, True]),
        values.astype(np.float32),
        presence,
        np.arange(count),
        *rng.integers(100_000, size=(2, count)).astype(float),
    )
    recipes = [
        replace(recipe, attempts=({"trees": 8},)) if hasattr(recipe.learner(), "trees") else recipe
        for recipe in (*PAPER_RECIPE, *PAPER_SMALL_RECIPE)
    ]
    training = train_ensemble(rows, SETTINGS, recipes=recipes)
    found = csr_array(presence[:, None].astype(np.float32))
    network = fit_network(rows.values, found, ~presence, categorical=rows.categorical, seed=0)
    shared = Member("shared_network", network.model(0), 0.5, 0.25, (0, 1, 2))
    own = [replace(member, weight=member.weight * 0.75) for member in training.ensemble.members]
    ensemble = replace(training.ensemble, members=(*own, shared))

    storage.save_ensemble(ensemble, folder, settings=SETTINGS, summary=training.summary)
    rows.save(folder / storage.TRAINING_ROWS)
    training.predictions.save(folder / storage.PREDICTIONS)
    points = [[-1.5, 1, 0], [0, 0, 1], [0.75, -0.25, 2], [2, -1, 1], [9, -9, 7]]
    prediction = ensemble.predict(points)
    return {
        "points": points,
        "members": {name: p.tolist() for name, p in ensemble.predict_members(points).items()},
        "suitability": prediction.suitability.tolist(),
        "votes": prediction.votes.tolist(),
        "presences": int(presence.sum()),
    }


def threat_model(folder: Path) -> Expected:
    rng, count = np.random.default_rng(0), 30
    size = np.linspace(1, 6, count)
    predictors = pd.DataFrame(
        {"eoo_km2": (10**size).round(), "rain": rng.integers(300, 2000, count).astype(float)},
        index=pd.Index([f"Taxon {number}" for number in range(count)], name="taxon"),
    )
    threatened = pd.Series(size + rng.normal(0, 0.6, count) < 3.5, predictors.index, "boolean")
    labels = threatened.to_frame("threatened").assign(
        category=np.where(threatened, "EN", "LC"), criteria="", year=2020
    )
    model = train_threat_model(predictors, labels, ThreatSettings(repeats=1, folds=2, bootstraps=1))
    threat_storage.save_threat_model(model, folder)
    asked = {"eoo_km2": [15.0, 3000.0, 800_000.0], "rain": [400.0, None, 1500.0]}
    matrix = model.columns.matrix(pd.DataFrame(asked))
    by_method = model.fitted.probabilities(matrix, list(model.fitted.lines))
    return {
        "predictors": asked,
        "methods": {name: chances.tolist() for name, chances in by_method.items()},
        "probability": model.predict(pd.DataFrame(asked))["probability"].tolist(),
        "assessed": count,
    }


def backup(folder: Path) -> Expected:
    """A site with a few reports, one of them hidden, their reviews, a photo and a map."""
    with TemporaryDirectory() as scratch:
        home = Path(scratch) / "home"
        for name in [n for n in os.environ if n.startswith("FIELDFARE_") or n == "DATABASE_URL"]:
            del os.environ[name]
        os.environ.update(FIELDFARE_HOME=str(home), FIELDFARE_SECRET_KEY="the sample's key")
        os.environ["SUDO_USER"] = "admin"  # the audit trail would name whoever runs this
        try:
            open_site()
            from config.backup.making import backup_make

            expected = _fill_site(Path(scratch))
            backup_make(folder / "backup.zip")
        finally:
            EmbeddedServer(home).stop()
    with ZipFile(folder / "backup.zip") as made:
        for name in made.namelist():
            if any(str(path).encode() in made.read(name) for path in (scratch, SAMPLES.parents[1])):
                sys.exit(f"{name} in the backup holds a path of this machine.")
    return expected


def _fill_site(scratch: Path) -> Expected:
    from accounts.services import user_add
    from jobs.files import local_path
    from models_app.layers.services import layers_add
    from models_app.training import versions_train
    from occurrences.areas import area_add
    from occurrences.photos import photos_add
    from occurrences.reporting import Sighting, observation_submit
    from occurrences.reviewing import observation_review
    from occurrences.taxa import taxa_ensure
    from validation.accuracy import accuracy_json, area_reports

    boundary = scratch / "boundary.geojson"
    boundary.write_text(shapely.to_geojson(shapely.box(WEST, SOUTH, WEST + SIDE, SOUTH + SIDE)))
    area = area_add(name="Sample", boundary=boundary, cell_size=1000)
    layers_add(area=area, files=_gradients(scratch))
    volunteer = user_add(email="volunteer@example.org", role="volunteer")
    manager = user_add(email="manager@example.org", role="manager")
    (taxon,) = taxa_ensure([("Onopordum acanthium", "Scotch thistle", "")]).values()

    places = np.random.default_rng(0).uniform(0.55, 0.95, (16, 2)) * SIDE + (WEST, SOUTH)
    for number, (longitude, latitude) in enumerate(places.round(5).tolist()):
        day = date(2020 if number < 12 else 2022, 6, 1 + number)
        sighting = Sighting(taxon, longitude, latitude, day, private=number == 15)
        report = observation_submit(observer=volunteer, sighting=sighting)
        if number == 0:
            Image.new("RGB", (16, 16), "purple").save(picture := io.BytesIO(), "PNG")
            photos_add(report, [io.BytesIO(picture.getvalue())])
        observation_review(observation_id=report.pk, reviewer=manager, decision="verified")
    outcome = versions_train(area=area, taxa=[taxon], until=date(2020, 12, 31), settings=SETTINGS)

    report.refresh_from_db()
    (accuracy,) = accuracy_json(area, area_reports(area))
    points = [[2, 2], [10, 12], [16, 16]]
    ensemble = storage.load_ensemble(local_path(outcome.versions[0].folder))
    return {
        "reports": len(places),
        "hidden": {"true": report.point.coords, "public": report.public_point.coords},
        "accuracy": {name: accuracy[name] for name in ("taxon", "reports", "hits", "verdict")},
        "points": points,
        "suitability": ensemble.predict(points).suitability.tolist(),
    }


def _gradients(folder: Path) -> list[Path]:
    row, column = np.indices((20, 20), dtype=np.float32)
    transform = rasterio.transform.from_bounds(WEST, SOUTH, WEST + SIDE, SOUTH + SIDE, 20, 20)
    layers = {folder / "heat.tif": column, folder / "rain.tif": 19 - row}
    for path, values in layers.items():
        with rasterio.open(path, "w", "GTiff", 20, 20, 1, 4326, transform, "float32") as raster:
            raster.write(values, 1)
    return list(layers)


MAKERS: dict[str, tuple[Callable[[Path], Expected], int]] = {
    "backup": (backup, archive.FORMAT_VERSION),
    "habitat_model": (habitat_model, storage.FORMAT_VERSION),
    "threat_model": (threat_model, threat_storage.FORMAT_VERSION),
}


def main() -> None:
    for name in sys.argv[1:] or MAKERS:
        make, version = MAKERS[name]
        with TemporaryDirectory() as scratch:
            (draft := Path(scratch) / name).mkdir()
            (draft / "expected.json").write_text(json.dumps(make(draft), indent=1) + "\n")
            folder = SAMPLES / f"{name}-{version}"
            shutil.rmtree(folder, ignore_errors=True)
            shutil.copytree(draft, folder)
        print(f"{folder.name}: {sum(file.stat().st_size for file in folder.iterdir()):,} bytes")


if __name__ == "__main__":
    main()
