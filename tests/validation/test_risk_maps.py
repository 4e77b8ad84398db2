from io import BytesIO

import numpy as np
import pytest
import rasterio
from morecantile import tms
from PIL import Image, ImageColor

from config.demo.loop import add_risk_map
from fieldfare.progress import silent
from fieldfare.rasters.legends import LEGENDS
from models_app.versions import withdrawn_training_reports
from occurrences.models import Observation
from occurrences.taxa.editing import taxon_save
from tests.support.site import command


@pytest.fixture
def risk(island):
    return add_risk_map(island.scenario, island.area, silent)


def test_each_kind_of_map_goes_round_the_loop_alone(risk, manager, client, tmp_path):
    area, of = risk.area.name, ["--taxon", risk.taxon.name]
    command("train", area, *of, "--until", risk.cutoff)
    habitat, harm = command("validate", area, *of)["taxa"]
    assert (habitat["kind"], harm["kind"]) == ("suitability", "risk")
    assert harm["site_rate"] > 0.8 > 0.5 > harm["suitable_share"]
    assert "no_harm" in harm["excluded"].keys() - habitat["excluded"].keys()

    made = command("retrain", area, *of, "--kind", "risk", "--until", "2023-12-31")["versions"]
    assert [(each["version"], each["state"]) for each in made] == [(3, "candidate")]
    command("promote", area, *of, "--version", 3)
    now = command("validate", area, *of)["taxa"]
    assert [(each["kind"], each["version"]) for each in now] == [("suitability", 2), ("risk", 3)]
    command("export_map", area, *of, "--kind", "risk", "--out", tmp_path)
    with rasterio.open(tmp_path / "suitable.tif") as raster:
        assert raster.read(1, masked=True).mean() == pytest.approx(now[1]["suitable_share"])

    page = f"/explore/species/{risk.taxon.pk}/"
    assert "Green squares hold habitat" in client.get(page).text
    assert "at risk of harm" in client.get(page, {"area": risk.area.pk, "kind": "risk"}).text
    client.force_login(manager)
    listed = client.get("/api/versions/", {"kind": "risk"}).json()["results"]
    assert {(each["number"], each["state"]) for each in listed} == {(1, "retired"), (3, "current")}


def test_the_public_sees_risk_in_its_own_colour_unless_the_taxon_is_sensitive(risk, client):
    x, y, z = tms.get("WebMercatorQuad").tile(*risk.area.boundary.centroid.coords, 7)
    url = f"/habitat/{risk.pk}/{z}/{x}/{y}.png"
    pixels = np.array(Image.open(BytesIO(client.get(url).content))).reshape(-1, 4)
    colours = {ImageColor.getcolor(colour, "RGBA") for colour in LEGENDS["at_risk"].colours}
    assert set(map(tuple, pixels[pixels[:, 3] > 0])) == colours

    trained_on = Observation.objects.filter(pk=risk.training_reports.first().observation_id)
    trained_on.update(harm=False)
    assert withdrawn_training_reports(risk) == 1

    taxon_save(risk.taxon, sensitive=True)
    assert client.get(url).status_code == 404
