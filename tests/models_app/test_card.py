import re
import shutil
from dataclasses import asdict, fields

import pytest
from django.urls import reverse

from fieldfare.suitability.settings import Settings
from jobs.files import local_path
from jobs.models import Job
from models_app.card.services import stored_model, version_card
from models_app.forms import TrainingForm
from models_app.models import ModelVersion
from tests.support.site import command, run_jobs


@pytest.fixture
def signed_in(island, client, manager):
    client.force_login(manager)
    return client


def forget_diagnostics(version):
    for folder in local_path(version.folder).glob("diagnostics-*"):
        shutil.rmtree(folder)


def test_kept_results_are_not_worked_out_again(island):
    forget_diagnostics(island.good)
    assert stored_model(island.good).result("answer", lambda: 42) == 42
    assert stored_model(island.good).result("answer", pytest.fail) == 42


def test_the_page_loads_its_card_later_and_the_download_holds_the_same(island, signed_in, tmp_path):
    version = island.good
    forget_diagnostics(version)
    page = signed_in.get(version.get_absolute_url()).text
    assert not list(local_path(version.folder).glob("diagnostics-*"))

    card = signed_in.get(re.search(r'class="model-card" hx-get="(.*?)"', page)[1]).text
    sources = re.findall(r'src="(.*?)"', card)
    kinds = {signed_in.get(source)["Content-Type"] for source in sources}
    assert kinds == {"image/png", "image/svg+xml"} and "Boyce index" in card
    assert signed_in.get(sources[0].replace("suitable.png", "model.json")).status_code == 404

    out = tmp_path / "card.html"
    command("export_card", island.area.name, "--taxon", version.taxon.name, "--out", out)
    download = signed_in.get(reverse("version_card_file", args=[version.pk]))
    assert download.text == out.read_text() and "attachment" in download["Content-Disposition"]
    assert re.sub(r'src=".*?"', "", card) in re.sub(r'src=".*?"', "", download.text)


def test_the_command_and_the_api_explain_alike(island, signed_in):
    printed = command("explain", island.area.name, "--taxon", island.good.taxon.name)
    replied = signed_in.get(f"/api/versions/{island.good.pk}/diagnostics/").json()
    assert replied.items() < printed.items()
    spatial = replied["evaluation"]["ensemble"]["spatial"]
    summary = island.good.summary["ensemble"]
    assert spatial["auc"] == summary["spatial_auc"]
    assert spatial["sensitivity"] == summary["spatial_sensitivity"]


def test_an_imported_map_says_that_it_has_no_members(island, signed_in):
    version = island.good
    version.pk, version.number, version.state, version.settings = None, 9, "retired", {}
    version._state.adding = True
    version.save()
    assert "It has no members" in version_card(version).html()
    reply = signed_in.get(f"/api/versions/{version.pk}/diagnostics/")
    assert reply.status_code == 400 and "no members" in reply.text
    assert signed_in.get(reverse("version_layer_sets", args=[version.pk])).status_code == 302


def test_sets_of_layers_gather_in_the_comparison_and_reach_the_card(island, signed_in):
    url = reverse("version_layer_sets", args=[island.good.pk])
    choice = {"learner": "glm", "folds": "spatial"}
    signed_in.post(url, choice | {"layers": ["rain", "canopy"]})
    run_jobs()
    signed_in.post(url, choice | {"layers": ["soil", "rain"], "earlier": ["canopy + rain"]})
    assert "GLM, tested on spatial blocks" in signed_in.get(run_jobs().next_url).text
    assert "rain + soil" in signed_in.get(reverse("version_card", args=[island.good.pk])).text
    api = f"/api/versions/{island.good.pk}/layer-sets/"
    assert signed_in.get(api).json() == command(
        *("compare_layers", island.area.name, "--taxon", island.good.taxon.name, "--spatial"),
        *("--learner", "glm", "--set", "canopy,rain", "--set", "rain,soil"),
    )
    refusal = signed_in.post(api, {"sets": [["moon"]]}, content_type="application/json")
    assert refusal.status_code == 400 and "moon" in refusal.text


def test_top_layers_wait_for_a_job_and_then_count_every_species(island, signed_in):
    forget_diagnostics(island.failing)
    url = reverse("top_layers", args=[island.area.pk])
    assert "not counted yet" in signed_in.get(url).text
    signed_in.post(url)
    assert "maps of 2 species" in signed_in.get(run_jobs().next_url).text
    top = signed_in.get(f"/api/areas/{island.area.pk}/top-layers/").json()
    assert top == command("top_layers", island.area.name)
    assert {rank["layer"]: rank["models"] for rank in top["layers"]}["canopy"] >= 3


def test_the_train_form_offers_every_setting():
    assert {field.name for field in fields(Settings)} <= TrainingForm.base_fields.keys()


def test_a_manager_pins_and_drops_layers_and_trains_again(island, signed_in):
    url = reverse("version_train_again", args=[island.good.pk])
    page = signed_in.get(url)
    assert "correlations.svg" in page.text
    form = page.context["form"]
    filled = {name: value for name in form.fields if (value := form[name].value())}
    changes = {"pinned": ["elevation"], "dropped": ["rain"], "rule": "sensitivity", "folds": 2}
    signed_in.post(url, filled | changes | {"rule_percent": 85, "spatial_folds": 2})
    run_jobs()
    new = ModelVersion.objects.get(taxon=island.good.taxon, state="candidate")
    kept = {layer["name"]: layer["kept"] for layer in new.summary["layers"]}
    assert kept["elevation"] and not kept["rain"]
    assert (new.cutoff, new.settings["rule"]) == (island.good.cutoff, "sensitivity:0.85")


def test_the_page_and_the_api_queue_the_same_job_for_several_taxa(island, signed_in):
    taxa = [island.failing.taxon.pk, island.good.taxon.pk]
    choice = {"taxon": taxa, "kind": "risk", "cleaning": "3C", "thinning_m": 500}
    signed_in.post(reverse("train", args=[island.area.pk]), choice)
    order = {"area": island.area.pk, "taxa": taxa, "kind": "risk", "clean": "3C"}
    body = order | {"settings": {"thinning_m": 500}}
    assert signed_in.post("/api/versions/train/", body, "application/json").status_code == 202
    (job,) = Job.objects.all()
    assert order.items() <= job.arguments.items()
    assert asdict(Settings(**job.arguments["settings"])) == asdict(Settings(thinning_m=500))


def test_settings_that_cannot_work_are_refused_before_any_job(island, signed_in):
    both = {"pinned": ["rain"], "dropped": ["rain"]}
    assert "both pinned" in signed_in.post(reverse("train", args=[island.area.pk]), both).text
    for settings in (both, {"folds": "many"}, {"colour": 1}):
        body = {"area": island.area.pk, "settings": settings}
        assert signed_in.post("/api/versions/train/", body, "application/json").status_code == 400
    assert not Job.objects.exists()
