"""What earlier releases stored must still open. scripts/format_samples.py makes the samples."""

import json
import shutil
from datetime import date
from pathlib import Path

import pandas as pd
import pytest
from django.core.files.storage import default_storage
from PIL import Image

from config.backup import archive
from fieldfare.diagnostics.stored import StoredModel
from fieldfare.errors import InputError
from fieldfare.learners.model import MODEL_FORMS
from fieldfare.suitability import storage
from fieldfare.threat import storage as threat_storage
from jobs.files import local_path
from models_app.models import ModelVersion
from occurrences.models import Observation, Photo, Review
from tests.support.site import command, decide, places, submit

SAMPLES = Path(__file__).parents[1] / "samples"
FORMATS = {"backup": archive, "habitat_model": storage, "threat_model": threat_storage}


def each_version_of(name):
    folders = [SAMPLES / f"{name}-{n + 1}" for n in range(FORMATS[name].FORMAT_VERSION)]
    return pytest.mark.parametrize("folder", folders, ids=lambda folder: folder.name)


def expected_of(folder):
    return json.loads((folder / "expected.json").read_text())


def close_to(values):
    return pytest.approx(values, abs=1e-5)


@each_version_of("habitat_model")
def test_a_habitat_model_predicts_as_it_did(folder):
    expected, model = expected_of(folder), StoredModel(folder)
    members = model.ensemble.predict_members(expected["points"])
    assert members.keys() == expected["members"].keys()
    for name, scores in members.items():
        assert scores.tolist() == close_to(expected["members"][name]), name
    prediction = model.ensemble.predict(expected["points"])
    assert prediction.suitability.tolist() == close_to(expected["suitability"])
    assert prediction.votes.tolist() == expected["votes"]
    assert model.rows.presence.sum() == expected["presences"]
    glm = model.ensemble.predict_members(model.rows.values)["glm"]
    assert model.predictions.training["glm"] == close_to(glm)


def test_the_newest_habitat_sample_has_every_form():
    ensemble = storage.load_ensemble(SAMPLES / f"habitat_model-{storage.FORMAT_VERSION}")
    assert {member.model.form for member in ensemble.members} == set(MODEL_FORMS)


@each_version_of("threat_model")
def test_a_threat_model_predicts_as_it_did(folder):
    expected, model = expected_of(folder), threat_storage.load_threat_model(folder)
    asked = pd.DataFrame(expected["predictors"])
    assert model.predict(asked)["probability"].tolist() == close_to(expected["probability"])
    by_method = model.fitted.probabilities(model.columns.matrix(asked), list(expected["methods"]))
    for name, chances in expected["methods"].items():
        assert by_method[name].tolist() == close_to(chances), name
    assert len(model.training) == expected["assessed"]


@pytest.mark.parametrize(
    ("name", "load"),
    [("habitat_model", storage.load_ensemble), ("threat_model", threat_storage.load_threat_model)],
)
def test_a_model_from_a_newer_release_asks_for_an_upgrade(tmp_path, name, load):
    folder = shutil.copytree(SAMPLES / f"{name}-1", tmp_path / name)
    newer = {"format_version": FORMATS[name].FORMAT_VERSION + 1}
    (folder / FORMATS[name].MANIFEST).write_text(json.dumps(newer))
    with pytest.raises(InputError, match="Upgrade Fieldfare"):
        load(folder)


@each_version_of("backup")
def test_a_backup_restores_a_site_that_carries_on(home, folder):
    expected = expected_of(folder)
    command("restore", folder / "backup.zip")
    assert (home / "secret_key").read_text() == "the sample's key"
    assert Observation.objects.filter(status="verified").count() == expected["reports"]
    hidden = Observation.objects.get(hidden=True)
    assert list(hidden.point.coords) == expected["hidden"]["true"]
    assert list(hidden.public_point.coords) == expected["hidden"]["public"]
    assert Image.open(default_storage.open(Photo.objects.get().image_name)).size == (16, 16)

    version = ModelVersion.objects.get()
    prediction = storage.load_ensemble(local_path(version.folder)).predict(expected["points"])
    assert prediction.suitability.tolist() == close_to(expected["suitability"])
    (accuracy,) = command("validate", "Sample")["taxa"]
    assert expected["accuracy"].items() <= accuracy.items()

    place = places(version, suitable=True)[0]
    report = submit(hidden.observer, hidden.taxon, place, date(2024, 6, 1))
    decide(Review.objects.first().reviewer, report)
    assert command("validate", "Sample")["taxa"][0]["hits"] == accuracy["hits"] + 1
