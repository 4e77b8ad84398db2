import pytest

from fieldfare.errors import InputError
from occurrences.models import Observation
from tests.support.site import command, decide, places, run_jobs, submit
from tests.validation.test_trials import outside_map  # noqa: F401


def test_retraining_mends_the_failing_map_and_can_be_rolled_back(island, volunteer, expert):
    area, failing, until = island.area, island.failing.taxon.name, island.scenario.retrain_cutoff

    def validate(*options):
        return command("validate", area, "--taxon", failing, *options)["taxa"][0]

    first = validate()
    assert (first["verdict"], first["above_target"]) == ("below_target", False)

    outcome = command("retrain", area, "--until", until)
    assert outcome["versions"] == [{"taxon": failing, "version": 2, "state": "candidate"}]
    assert outcome["skipped"] == [
        {"taxon": island.good.taxon.name, "reason": "Version 1 does not fall short."}
    ]
    assert validate()["version"] == 1
    compared = command("compare_versions", area, "--taxon", failing)
    trial, shadow = compared["trial"], compared["shadow"]
    assert str(island.scenario.cutoff) < trial["trained_to"] < str(until)
    assert (trial["catches"], shadow["catches"]) == ("more", "more")
    assert shadow["new"]["hits"] == validate("--version", 2)["hits"]
    assert trial["reports"] + shadow["reports"] < first["reports"]
    assert compared["promotion"]["reports"] == 0  # none has arrived since it was made
    grown = compared["change"]["gained_km2"] - compared["change"]["lost_km2"]
    assert grown == pytest.approx(shadow["share_change"] * island.failing.mapped_km2)
    assert validate("--version", 2)["rate"] > 0.8
    again = command("retrain", area, "--taxon", failing, "--until", until)
    assert "no new reports" in again["skipped"][0]["reason"]

    command("promote", area, "--taxon", failing, "--version", 2)
    assert validate()["version"] == 2
    for number, place in enumerate(places(island.failing, suitable=True)[:2], start=1):
        decide(expert, submit(volunteer, island.failing.taxon, place))
        if number == 1:
            assert validate("--version", 1)["hits"] == first["hits"] + 1

    command("promote", area, "--taxon", failing, "--version", 1)
    assert (validate()["version"], validate()["hits"]) == (1, first["hits"] + 2)
    events = command("timeline", area, "--taxon", failing)["events"]
    assert [e["event"] for e in events] == ["rolled_back", "promoted", "trained", "trained"]
    newer, older = events[2:]
    assert newer["new_reports"] == newer["training_reports"] - older["training_reports"] > 0


def test_retraining_and_promotion_through_the_api(island, client, manager):
    client.force_login(manager)
    job = client.post(f"/api/areas/{island.area.pk}/retrain/").json()
    run_jobs()
    assert client.get(f"/api/jobs/{job['id']}/").json()["state"] == "done"
    (candidate,) = client.get("/api/versions/?state=candidate").json()["results"]
    assert client.post(f"/api/versions/{candidate['id']}/promote/").json()["state"] == "current"
    assert client.get(f"/api/versions/{island.failing.pk}/").json()["state"] == "retired"


def test_a_map_with_nothing_new_is_not_retrained(island):
    cutoff = island.scenario.cutoff
    Observation.objects.filter(last_day__gt=cutoff).update(withdrawn=True)
    outcome = command("retrain", island.area, "--taxon", island.good.taxon)
    assert "no new reports" in outcome["skipped"][0]["reason"]


def test_an_unknown_version_lists_the_known_ones(island):
    with pytest.raises(InputError, match=r"no version 7.*It has: 1"):
        command("promote", island.area, "--taxon", island.good.taxon, "--version", 7)


def test_an_imported_map_is_retrained_with_the_defaults(island, outside_map):  # noqa: F811
    area, taxon = island.area, ("--taxon", island.good.taxon)
    command(
        "import_map", area, outside_map, *taxon, "--threshold", 40, "--until", island.good.cutoff
    )
    command("promote", area, *taxon, "--version", 2)
    command("retrain", area, *taxon)
    assert island.good.lineage().get(number=3).settings["rule"] == "smallest:0.9"
    compared = command("compare_versions", area, *taxon)
    assert compared["against"] == 2
    assert compared["trial"]["new"]["rate"] > 0.7
    assert compared["change"]["kept_km2"] > 0
