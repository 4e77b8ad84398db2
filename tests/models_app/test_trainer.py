from fieldfare.suitability.settings import Settings
from models_app.models import Terms
from models_app.trainer import Order, Trainer
from occurrences.models import Observation
from occurrences.signals import observations_changed
from tests.support.site import command, decide, places, submit


def inputs(island, **order):
    return Trainer(island.area).inputs(Order(island.good.taxon, Settings(), **order), None)


def test_a_taxons_terms_overrule_the_areas_and_both_the_defaults(island):
    before = inputs(island)
    Terms.objects.create(area=island.area, target=0.7, max_error_m=8)
    Terms.objects.create(area=island.area, taxon=island.good.taxon, target=0.9)
    after = inputs(island)
    assert (after.version.criteria.target, after.version.criteria.alpha) == (0.9, 0.05)
    assert after.presences["accuracy_m"].max() <= 8 < before.presences["accuracy_m"].max()


def test_searches_that_found_nothing_are_absences_and_never_background(island, volunteer, expert):
    place, day = places(island.good, suitable=False)[0], island.scenario.cutoff
    search = submit(volunteer, island.good.taxon, place, day, finding="not_found")
    decide(expert, search)
    chosen = inputs(island)
    assert chosen.absences["id"].tolist() == [search.pk]
    assert search.pk not in {*chosen.presences["id"], *chosen.group["id"]}


def test_a_risk_map_is_trained_on_harm_and_tested_by_harm(island, tmp_path):
    area, taxon, cutoff = island.area, island.good.taxon, island.scenario.cutoff
    reports = Observation.objects.filter(taxon=taxon)
    reports.filter(pk__in=list(reports.values_list("pk", flat=True))[::2]).update(harm=True)
    observations_changed.send(Observation, observations=reports)
    assert inputs(island, kind="risk").presences["harm"].all()

    made = command("train", area, "--all", "--kind", "risk", "--until", cutoff)["versions"]

    assert made == [{"taxon": taxon.name, "version": 2, "state": "current"}]
    habitat, risk = command("validate", area, "--taxon", taxon)["taxa"]
    assert (habitat["kind"], risk["kind"]) == ("suitability", "risk")
    assert 40 < risk["reports"] < 0.6 * habitat["reports"]
    assert risk["excluded"]["no_harm"] == reports.filter(harm=False, status="verified").count()
    options = ["--taxon", taxon, "--out", tmp_path]
    assert command("export_map", area, *options, "--kind", "risk")["version"] == 2


def test_a_cleaning_level_leaves_flagged_reports_out_of_training_and_testing(island):
    area, taxon, cutoff = island.area, island.good.taxon, island.scenario.cutoff
    reports = Observation.objects.filter(taxon=taxon)
    reports.filter(pk__in=list(reports.values_list("pk", flat=True))[::2]).update(voucher=True)

    command("train", area, "--taxon", taxon, "--until", cutoff, "--clean", "2a")

    version = island.good.lineage().get(number=2)
    assert version.clean_level == "2A"
    assert not version.training_reports.filter(observation__voucher=False).exists()
    assert version.accuracy.figures["excluded"]["flagged"] > 100
