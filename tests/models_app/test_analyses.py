import numpy as np
import pytest
import rasterio
from django.urls import reverse

from fieldfare.errors import InputError
from models_app.models import Analysis, ModelVersion, Scenario
from occurrences.models import Taxon
from occurrences.taxa import taxa_ensure
from occurrences.taxa.grouping import taxa_group
from tests.support.site import command, run_jobs


def copy_for(taxon, version, **changes):
    fields = ModelVersion.objects.filter(pk=version.pk).values().get()
    return ModelVersion.objects.create(**fields | {"id": None, "taxon_id": taxon.pk} | changes)


def finished(client):
    """Run the job, and open each of its result's maps."""
    job = run_jobs()
    assert job.state == "done", job.lines
    analysis = Analysis.objects.first()
    page = client.get(job.next_url)
    assert sorted(page.context["maps"]) == sorted(analysis.rasters)
    for name in analysis.rasters:
        assert client.get(reverse("analysis_tile", args=[analysis.pk, name, 0, 0, 0])).content
    return analysis


def test_a_manager_makes_each_map_in_the_browser(client, island, manager):
    client.force_login(manager)
    area, hub = island.area.pk, reverse("version_maps", args=[island.good.pk])
    for kind in ("novelty", "disagreement"):
        client.post(hub, {"kind": kind})
        made = finished(client)
        assert client.post(hub, {"kind": kind}).url == made.get_absolute_url()
    with island.scenario.layers[0].open("rb") as raster:
        form = {"name": "Today", "rasters": [raster]}
        client.post(reverse("analysis_new", args=[area, "scenario"]), form)
    assert run_jobs().state == "done"
    client.post(hub, {"target": f"{area}:Today"})
    change = finished(client).figures["change"]
    assert change["lost"] == change["gained"] == 0 < change["kept"]
    client.post(reverse("api-analysis-richness"), {"area": area})
    richness = finished(client)
    form = {"first": richness.pk, "second": f"{island.good.taxon}:1"}
    client.post(reverse("analysis_new", args=[area, "comparison"]), form)
    assert finished(client).figures["lee_l"] > 0
    reply = client.get(reverse("api-analysis-detail", args=[richness.pk])).json()
    assert client.get(reply["rasters"]["richness"]).getvalue().startswith(b"II")
    client.post(reverse("analysis_delete", args=[richness.pk]))
    assert not richness.raster("richness").exists()


def test_richness_counts_members_and_not_their_group(island, tmp_path):
    versions = island.good, island.failing
    copy_for(taxa_group(name="Both weeds", members=[v.taxon for v in versions]), island.good)
    found = command("map_richness", island.area, "--out", tmp_path)
    assert found["left_out"] == ["Both weeds"]
    total = sum(rasterio.open(v.raster("suitable")).read(1, masked=True) for v in versions)
    richness = rasterio.open(tmp_path / "richness.tif").read(1, masked=True)
    np.testing.assert_array_equal(richness.compressed(), total.compressed())
    Taxon.objects.filter(pk=island.good.taxon.pk).update(group="Thistles")
    assert command("map_richness", island.area, "--group", "thistles")["taxa"] == [
        island.good.taxon.name
    ]


def test_another_area_needs_the_layers_by_name(island, tmp_path):
    scenario = island.scenario
    command("add_area", "coarse", "--boundary", scenario.boundary, "--cell-size", 1500)
    project = "project_map", island.area, "--taxon", scenario.good, "--onto", "coarse"
    with pytest.raises(InputError, match="layers that are missing"):
        command(*project)
    command("add_layers", "coarse", *scenario.layers, "--categorical", "soil")
    found = command(*project)
    share = found["suitable"] / found["mapped"]
    assert share == pytest.approx(island.good.suitable_share, abs=0.1)
    (stray := tmp_path / "typo.tif").write_bytes(scenario.layers[0].read_bytes())
    with pytest.raises(InputError, match="no layer named typo"):
        command("add_scenario", "coarse", "2050", stray)
    assert not Scenario.objects.exists()


def test_performance_follows_an_uploaded_trait(client, island, manager, tmp_path):
    names = [f"Poa {letter}lata" for letter in "aeiouy"]
    taxa, rows = taxa_ensure([(name, "", "") for name in names]), ["taxon,height"]
    for height, name in enumerate(names):
        auc = 0.6 + 0.05 * height + 0.001 * (height % 2)
        summary = {"presences": 10 + height * 7 % 5, "ensemble": {"cv_auc": auc}}
        copy_for(taxa[name], island.good, summary=summary)
        rows.append(f"{name},{height}")
    (path := tmp_path / "traits.csv").write_text("\n".join(rows))
    client.force_login(manager)
    with path.open("rb") as traits:
        client.post(
            reverse("analysis_new", args=[island.area.pk, "regression"]), {"traits": traits}
        )
    figures = finished(client).figures
    assert len(figures["incomplete"]) == 2
    assert figures["terms"][-1]["coefficients"][0]["estimate"] == pytest.approx(0.05, abs=0.002)
    assert command("explain_performance", island.area)["taxa"] == 8
