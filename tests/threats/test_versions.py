import pandas as pd
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import DatabaseError, transaction
from scipy.stats import chisquare

from accounts.audit import audit_trail
from fieldfare.errors import CannotModelError, InputError
from occurrences.models import DueRange, Taxon
from occurrences.ranges.updating import ranges_mark_due
from occurrences.taxa import taxa_ensure
from tests.support.site import command, run_jobs
from tests.support.threats import QUICK, QUICKLY
from threats.assessments import import_remove
from threats.field_tests import field_tests
from threats.layers import world_layers_add
from threats.models import AssessmentImport, ThreatVersion, WorldLayer
from threats.table import threat_table
from threats.training import version_train


def test_later_assessments_test_a_version_with_a_maps_statistics(model, flora):
    given = pd.read_csv(flora.assessments).set_index("scientificName")
    given = given[given["redlistCategory"] != "DD"]
    later = given[given["yearPublished"] > flora.cutoff]
    truth = later["redlistCategory"].isin(["CR", "EN", "VU"])
    calls = pd.Series(dict(threat_table(model).values_list("name", "threatened")))[later.index]
    hits, count = int((calls == truth).sum()), len(later)

    tested = command("validate_threat")["field_test"]
    assert len(model.trained_on) == len(given) - count
    assert (tested["hits"], tested["reports"], tested["sites"]) == (hits, count, count)
    assert tested["sensitivity"] == pytest.approx(calls[truth].mean())
    assert tested["chance"] == pytest.approx(max(truth.mean(), 1 - truth.mean()))
    expected = chisquare([hits, count - hits], [0.8 * count, 0.2 * count])
    assert (tested["chi_square"], tested["p_value"]) == pytest.approx(tuple(expected))
    assert tested["rate"] > 0.8
    assert model.summary["methods"]["eoo_threshold"]["criteria"]["B"]["sensitivity"] > 0.9


def test_a_version_that_fails_is_retrained_promoted_and_rolled_back(
    model, load, manager, client, django_assert_num_queries
):
    rows = threat_table(model).exclude(pk__in=model.trained_on)
    load(*(f"{row.name},{'LC' if row.threatened else 'EN'},2026" for row in rows))
    (test,) = field_tests([model])
    assert (test.figures["hits"], test.figures["verdict"]) == (0, "below_target")
    client.force_login(manager)
    with django_assert_num_queries(20, exact=False) as with_one:
        assert "retrain it" in client.get("/manage/threats/").text
    queries = len(with_one)

    client.post("/manage/threats/models/1/retrain/")
    assert "It differs from model 1" in client.get(run_jobs().next_url).text
    second = client.get("/api/threat-models/2/").json()
    assert (second["state"], second["cutoff"], second["recipe"]) == (
        "candidate",
        2026,
        model.recipe,
    )
    assert (second["field_test"]["reports"], second["field_test"]["verdict"]) == (0, "too_few")

    with django_assert_num_queries(queries, exact=False):
        client.get("/manage/threats/")

    taxon = rows.first()
    before = client.get(f"/api/threats/{taxon.pk}/").json()
    command("promote_threat", "--version", 2)
    assert client.get(f"/api/threats/{taxon.pk}/").json()["probability"] < before["probability"]
    assert client.post("/api/threat-models/2/retire/").status_code == 400
    client.post("/api/threat-models/1/promote/")
    run_jobs()
    assert client.get(f"/api/threats/{taxon.pk}/").json() == before
    trail = audit_trail().filter(subject="Threat model")[:2]
    assert [(entry.actor, *entry.changes()) for entry in trail] == [
        (manager, ("current version", 2, 1)),
        (None, ("current version", 1, 2)),
    ]
    with pytest.raises(DatabaseError, match="Only the state"), transaction.atomic():
        ThreatVersion.objects.update(cutoff=2000)


def test_assess_agrees_with_the_file_command(model, flora, tmp_path):
    taxa_ensure([("Nemo vidit", "=1+1", "")])
    site, files = tmp_path / "site.csv", tmp_path / "files.csv"
    options = ["--assessments", flora.assessments, "--layer", flora.layer, *QUICKLY]
    options += ["--features", "paper", "--clean", "2A"]
    ranges_mark_due(model.trained_on[:1])  # as a large import leaves them
    on_site = command("assess", *options, "--until", "2016-06-30", "--out", site)
    assert not DueRange.objects.exists()
    alone = command("predict_threat", flora.records, *options, "--until", 2015, "--out", files)

    assert (on_site["version"], on_site["cutoff"], WorldLayer.objects.count()) == (2, 2015, 1)
    for method, figures in alone["methods"].items():
        assert on_site["methods"][method]["tss"] == pytest.approx(figures["tss"])
    assert on_site["coverage"] == pytest.approx(alone["covered"] / (alone["taxa"] + 1))
    ours, theirs = (pd.read_csv(path, index_col="taxon") for path in (site, files))
    unseen = ours.loc["Nemo vidit"]
    assert unseen[["probability", "threatened", "uncertain"]].isna().all()
    assert unseen["common_name"] == "'=1+1"
    shared = ["probability", "threatened", "uncertain", "priority"]
    pd.testing.assert_frame_equal(
        ours.drop("Nemo vidit")[shared], theirs[shared], check_dtype=False, check_like=True
    )


def test_studies_are_kept_and_one_that_cannot_run_says_why(model, manager, client):
    WorldLayer.objects.get().withdraw()
    Taxon.objects.update(group="Plants")
    client.force_login(manager)
    order = {"repeats": 1, "folds": 2, "studies": ["groups", "cleaning"], "method": "tree"}
    client.post("/api/threat-models/", order, content_type="application/json")
    page = client.get(run_jobs().next_url).text
    summary = ThreatVersion.objects.first().summary
    assert len({row["variant"] for row in summary["studies"]["cleaning"]}) == 16
    assert not any("footprint" in name for name in summary["predictors"])
    assert "into two or more groups" in page
    assert b"<svg" in client.get("/manage/threats/models/2/pictures/cleaning-tss.svg").content


def test_training_says_what_it_lacks(load):
    with pytest.raises(InputError, match="no assessments"):
        version_train(recipe=QUICK, until=None)
    taxa_ensure([("Aus bus", "", "")])
    load("Aus bus,EN,2020")
    with pytest.raises(InputError, match="in the future"):
        version_train(recipe=QUICK, until=2099)
    with pytest.raises(CannotModelError, match="at least 5 threatened"):
        version_train(recipe=QUICK, until=None)
    assert not ThreatVersion.objects.exists()


def test_a_version_outlives_its_layer_and_its_assessments(model, flora, tmp_path, scenario):
    other = tmp_path / flora.layer.name
    other.write_bytes(scenario.layers[0].read_bytes())
    world_layers_add(files=[other])
    import_remove(AssessmentImport.objects.get())
    assert not model.world_layers.get().in_use
    assert command("validate_threat")["field_test"]["reports"] == 0


def test_an_uploaded_layer_cannot_point_at_another_file(flora, manager, client):
    client.force_login(manager)
    pointer = f"<VRTDataset><SourceFilename>{flora.layer}</SourceFilename></VRTDataset>"
    rasters = [
        SimpleUploadedFile("good.tif", flora.layer.read_bytes()),
        SimpleUploadedFile("bad.tif", pointer.encode()),
    ]
    client.post("/manage/threats/layers/", {"rasters": rasters})
    assert run_jobs().lines == ["bad.tif is not a GeoTIFF."]
    assert not WorldLayer.objects.exists()
