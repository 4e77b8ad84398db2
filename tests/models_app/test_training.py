from datetime import date, timedelta

import numpy as np
import pytest
import rasterio
from django.conf import settings
from django.contrib.gis.db.models.functions import Translate
from django.db import IntegrityError
from django.db.models import Max

from fieldfare.errors import CancelledError, InputError
from fieldfare.suitability.settings import Settings
from models_app.layers.services import layers_in_use
from models_app.models import RASTERS, ModelVersion
from models_app.training import versions_train
from models_app.versions import version_named, withdrawn_training_reports
from occurrences.models import Observation, Taxon
from tests.support.site import command, decide, places, submit


def train(island, taxon, *options):
    return command("train", island.area, "--taxon", taxon, *options)


def stored_files():
    return set(settings.MEDIA_ROOT.rglob("*.*"))


def test_reports_after_the_cutoff_do_not_change_the_version(island, volunteer, expert):
    first, cutoff = island.failing, island.scenario.cutoff
    later = Observation.objects.filter(first_day__gt=cutoff)
    later.filter(taxon=island.good.taxon).update(taxon=first.taxon)
    later.update(point=Translate("point", 0.02, -0.03))
    later.filter(pk__in=later.values("pk")[:200]).update(review_verdict="rejected")
    for place in places(first, suitable=False)[:3]:
        decide(expert, submit(volunteer, first.taxon, place, cutoff + timedelta(days=1)))

    made = train(island, first.taxon, "--until", cutoff)["versions"]

    assert made == [{"taxon": first.taxon.name, "version": 2, "state": "candidate"}]
    second = version_named(island.area.name, first.taxon.name, 2)
    assert (second.summary, second.inputs_sha256) == (first.summary, first.inputs_sha256)
    for name in RASTERS:
        with rasterio.open(first.raster(name)) as one, rasterio.open(second.raster(name)) as other:
            np.testing.assert_array_equal(one.read(), other.read())


def test_without_until_the_cutoff_is_the_latest_training_date(island):
    taxon = island.good.taxon
    train(island, taxon.common_name)
    version = version_named(island.area.name, taxon.name, 2)
    trained = Observation.objects.filter(pk__in=version.training_reports.values("observation"))
    assert version.cutoff == trained.aggregate(day=Max("last_day"))["day"] > island.good.cutoff
    assert version.accuracy.figures["reports"] == 0


def test_a_rare_taxon_gets_small_models(island):
    train(island, island.scenario.rare, "--until", island.scenario.cutoff)
    version = version_named(island.area.name, island.scenario.rare, 1)
    assert version.summary["method"] == "small_models"


def test_a_taxon_with_too_few_cells_is_skipped_with_the_reason(island):
    outcome = train(island, island.scenario.rare, "--until", "1900-01-01")
    assert outcome["versions"] == []
    assert outcome["skipped"][0]["taxon"] == island.scenario.rare
    assert "5 are needed" in outcome["skipped"][0]["reason"]


def test_cancelled_training_leaves_nothing(island):
    def cancel_late(share, step):
        if share > 0.8:
            raise CancelledError

    before = stored_files()
    with pytest.raises(CancelledError):
        versions_train(
            area=island.area,
            taxa=[island.good.taxon],
            until=None,
            settings=Settings(),
            progress=cancel_late,
        )
    assert (ModelVersion.objects.count(), stored_files()) == (2, before)


def test_a_failure_keeps_the_taxa_before_it_and_leaves_nothing_of_its_own(island):
    def fail_on_the_second(share, step):
        if step.startswith(str(island.good.taxon)):
            raise OSError

    taxa, before = [Taxon.objects.get(name=island.scenario.rare), island.good.taxon], stored_files()
    with pytest.raises(OSError):
        versions_train(
            area=island.area,
            taxa=taxa,
            until=island.scenario.cutoff,
            settings=Settings(folds=2, spatial_folds=2),
            progress=fail_on_the_second,
        )
    version = version_named(island.area.name, island.scenario.rare, 1)
    assert ModelVersion.objects.count() == 3
    assert {path.parent for path in stored_files() - before} == {version.raster("votes").parent}


def test_the_database_refuses_to_change_a_version(island):
    with pytest.raises(IntegrityError, match="Only the state"):
        ModelVersion.objects.update(cutoff=date(2000, 1, 1))


def test_a_version_says_when_a_training_report_is_withdrawn(island, expert):
    assert withdrawn_training_reports(island.good) == 0
    decide(expert, island.good.training_reports.first().observation, "rejected")
    assert withdrawn_training_reports(island.good) == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [(["--rule", "votes:9"], "votes"), (["--until", "2999-01-01"], "in the future")],
)
def test_bad_options_are_named(island, options, message):
    with pytest.raises(InputError, match=message):
        train(island, island.good.taxon, *options)


def test_a_misspelt_taxon_gets_a_suggestion(island):
    with pytest.raises(InputError, match=f"Did you mean {island.scenario.good}"):
        train(island, island.scenario.good[:-1])


def test_replacing_a_layer_keeps_its_kind_and_leaves_versions_alone(island):
    (soil,) = (path for path in island.scenario.layers if path.stem == "soil")
    old = layers_in_use(island.area).get(name="soil")
    assert command("add_layers", island.area, soil) == {"layers": ["soil"]}
    new = layers_in_use(island.area).get(name="soil")
    assert (new != old, new.categorical) == (True, True)
    assert island.good.layers.get(name="soil") == old
    assert (settings.MEDIA_ROOT / old.file).exists()


def test_one_bad_raster_stores_none(island, tmp_path):
    (tmp_path / "cut.tif").write_bytes(island.scenario.layers[0].read_bytes()[:-3000])
    before = stored_files(), list(layers_in_use(island.area))
    with pytest.raises(InputError, match=r"cut\.tif"):
        command("add_layers", island.area, island.scenario.layers[0], tmp_path / "cut.tif")
    with pytest.raises(InputError, match="soyl is marked as categorical"):
        command("add_layers", island.area, *island.scenario.layers, "--categorical", "soyl")
    assert (stored_files(), list(layers_in_use(island.area))) == before
