from datetime import timedelta

import numpy as np
import pytest
from django.db.models import F
from django.urls import reverse
from django.utils import timezone
from scipy.ndimage import maximum_filter

from jobs.models import Job, JobState
from models_app.models import ModelVersion
from models_app.versions import version_promote, version_retire
from occurrences.models import Observation
from tests.support.site import command, run_jobs
from tests.validation.look_alikes import look_alike, read
from validation.improving.automatic import candidates_promote
from validation.improving.comparing import comparison_json
from validation.improving.policy import attempts_open, policy_set
from validation.models.retraining import Attempt
from validation.tasks import apply_retraining_policy


def time_passes(days, *, unseen_reports):
    Attempt.objects.update(
        created_at=F("created_at") - timedelta(days), reports=F("reports") - unseen_reports
    )


def due(area):
    return [(attempt.version, attempt.trigger) for attempt in attempts_open(area)]


def test_nothing_happens_until_a_manager_turns_it_on(island, manager):
    assert due(island.area) == []
    policy_set(area=island.area, user=manager)
    assert due(island.area) == []


def test_a_failed_attempt_waits_for_a_month_and_for_new_reports(island, manager):
    policy_set(area=island.area, user=manager, when_short=True)
    assert due(island.area) == [(island.failing, "short")]
    time_passes(400, unseen_reports=0)
    assert due(island.area) == []
    time_passes(-399, unseen_reports=50)
    assert due(island.area) == []
    time_passes(31, unseen_reports=0)
    assert due(island.area) == [(island.failing, "short")]


def test_reports_and_the_schedule_trigger_unless_a_candidate_waits(island, manager, monkeypatch):
    waiting = look_alike(island.failing)
    policy_set(area=island.area, user=manager, new_reports=10**6, every_months=12)
    assert due(island.area) == []
    policy_set(area=island.area, user=manager, new_reports=50)
    assert due(island.area) == [(island.good, "reports")]
    policy_set(area=island.area, user=manager, new_reports=None)
    next_year = timezone.now() + timedelta(366)
    monkeypatch.setattr(timezone, "now", lambda: next_year)
    assert due(island.area) == []
    version_retire(version=waiting)
    assert due(island.area) == [(island.failing, "schedule")]


def test_the_policys_new_candidate_replaces_its_stale_one(island, manager, client):
    client.force_login(manager)
    client.post(
        reverse("retraining", args=[island.area.pk]), {"when_short": "on", "largest_percent": 50}
    )
    stale = look_alike(island.failing)
    Attempt.objects.create(version=island.failing, trigger="short", reports=100, candidate=stale)
    time_passes(300, unseen_reports=0)
    apply_retraining_policy(island.area.pk)
    assert not Job.objects.exists()

    time_passes(70, unseen_reports=0)
    for _ in range(2):
        apply_retraining_policy(island.area.pk)
        assert run_jobs().state == JobState.DONE
    assert Job.objects.count() == 1
    (candidate,) = ModelVersion.objects.filter(state="candidate")
    assert (candidate.number, candidate.settings["rule"]) == (3, "smallest:0.9")
    assert "because it fell short" in client.get(reverse("version_timeline", args=[stale.pk])).text


def reports_arrive_again():
    Observation.objects.update(created_at=timezone.now() + timedelta(minutes=1))


def test_a_better_map_is_promoted_on_new_reports_and_a_rollback_stands(island, manager):
    current = island.failing
    better = np.zeros(read(current, "suitable").shape, bool)
    better.flat[list(current.scores.filter(on_map=True).values_list("cell", flat=True))] = True
    candidate = look_alike(current, suitability=better, suitable=better)
    policy_set(area=island.area, user=manager, promote=True)
    assert candidates_promote(island.area) == []

    reports_arrive_again()
    outcome = command("retraining_policy", island.area, "--no-promote", "--run")
    assert outcome["promoted"] == []
    outcome = command("retraining_policy", island.area, "--promote", "--run")
    assert outcome["promoted"] == [{"taxon": current.taxon.name, "version": 2}]
    latest = command("timeline", island.area, "--taxon", current.taxon)["events"][0]
    assert latest["evidence"]["won"] > latest["evidence"]["lost"]

    version_promote(version=current, user=manager)
    assert candidates_promote(island.area) == []
    candidate.refresh_from_db()
    assert candidate.state == "retired"


@pytest.mark.parametrize(("largest", "state"), [(100, "unproven"), (50, "too_large")])
def test_a_map_that_is_merely_larger_is_not_promoted(island, manager, largest, state):
    current = island.failing
    habitat = read(current, "suitable") == 1
    ranking = habitat + maximum_filter(habitat, 3) * 0.1
    candidate = look_alike(current, suitability=ranking / 2, suitable=np.ones_like(habitat))
    reports_arrive_again()
    policy_set(area=island.area, user=manager, promote=True, largest_percent=largest)
    assert candidates_promote(island.area) == []
    compared = comparison_json(candidate, current)
    assert (compared["shadow"]["catches"], compared["promotion"]["state"]) == ("more", state)


def test_the_api_refuses_a_bad_policy_or_backtest(island, manager, client):
    client.force_login(manager)
    policy, backtests = (f"/api/areas/{island.area.pk}/{end}/" for end in ("policy", "backtests"))
    assert client.patch(policy, {"every_months": 0}, "application/json").status_code == 400
    assert client.patch(policy, {"every_months": 6}, "application/json").json()["every_months"] == 6
    assert client.get(policy).json() == command("retraining_policy", island.area)
    years = {"first_year": 2021, "last_year": 2022}
    refusal = client.post(backtests, years | {"rule": "best"}, "application/json")
    assert "is not known" in refusal.json()["detail"]
    assert not Job.objects.exists()
