"""People, a small simulated island with trained maps, and the site's commands."""

import json
from dataclasses import dataclass
from datetime import date

import numpy as np
import pytest
import rasterio
from click.testing import CliRunner
from django.contrib.gis.geos import Point
from pyproj import Transformer

from accounts.models import User
from config.cli import cli
from config.demo.loop import AREA, add_island
from fieldfare.progress import silent
from fieldfare.simulation.scenario import Scenario, simulate
from fieldfare.suitability.settings import Settings
from jobs.models import Job, JobState
from jobs.running import job_run
from models_app.models import ModelVersion
from models_app.training import versions_train
from models_app.versions import version_named
from occurrences.areas import area_named
from occurrences.models import StudyArea, Taxon
from occurrences.reporting import Sighting, observation_submit
from occurrences.reviewing import latest_review, observation_review
from occurrences.taxa import taxa_ensure, taxon_named
from tests.support.database import Snapshot

PASSWORD = "a long test password"
LATER = date(2026, 6, 1)


def person(role, number=1):
    user = User(email=f"{role}{number}@example.org", name=f"{role.title()} {number}", role=role)
    user.set_password(PASSWORD)
    user.save()
    return user


def submit(observer, taxon, place=(-111.9, 40.7), day=LATER, **more):
    return observation_submit(observer=observer, sighting=Sighting(taxon, *place, day, **more))


def decide(reviewer, report, decision="verified"):
    latest = latest_review(report)
    return observation_review(
        observation_id=report.pk,
        reviewer=reviewer,
        decision=decision,
        replaces=latest and latest.pk,
    )


def places(version, *, suitable):
    """Return the longitude and latitude of each cell that a version calls suitable, or not."""
    with rasterio.open(version.raster("suitable")) as raster:
        x, y = raster.xy(*np.nonzero(raster.read(1) == int(suitable)))
        to_degrees = Transformer.from_crs(raster.crs, 4326, always_xy=True)
    inside = version.area.boundary.prepared
    points = zip(*to_degrees.transform(x, y), strict=True)
    return [(float(x), float(y)) for x, y in points if inside.contains(Point(x, y))]


def run_jobs():
    for job in Job.objects.filter(state=JobState.WAITING):
        job_run(job.pk)
    return Job.objects.order_by("pk").last()


def command(*arguments):
    """Run a command in this process, and return its JSON."""
    result = CliRunner().invoke(cli, [*map(str, arguments), "--json"], catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


@pytest.fixture
def volunteer(db):
    return person("volunteer")


@pytest.fixture
def expert(db):
    return person("expert")


@pytest.fixture
def manager(db):
    return person("manager")


@pytest.fixture
def thistle(db) -> Taxon:
    return taxa_ensure([("Onopordum acanthium", "Scotch thistle", "")])["Onopordum acanthium"]


@dataclass
class Island:
    scenario: Scenario
    area: StudyArea
    good: ModelVersion
    failing: ModelVersion


@pytest.fixture(scope="session")
def scenario(tmp_path_factory):
    return simulate(tmp_path_factory.mktemp("island"), side=120)


@pytest.fixture(scope="session")
def island_snapshot(scenario):
    def set_up():
        area = add_island(scenario, silent)
        taxa = [taxon_named(scenario.good), taxon_named(scenario.failing)]
        versions_train(area=area, taxa=taxa, until=scenario.cutoff, settings=Settings())

    return Snapshot(set_up)


@pytest.fixture
def island(db, scenario, island_snapshot):
    """The island with a good map and a failing one. Name it before fixtures that add reports."""
    island_snapshot.restore()
    good, failing = (version_named(AREA, name) for name in (scenario.good, scenario.failing))
    return Island(scenario, area_named(AREA), good, failing)
