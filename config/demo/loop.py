"""The demo's story, told through the same services that people use."""

import secrets
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from accounts.models import Role, User
from accounts.services import user_add
from fieldfare.progress import Progress, part_of
from fieldfare.simulation.scenario import Scenario, simulate
from fieldfare.suitability.settings import Settings
from models_app.layers.services import layers_add
from models_app.training import versions_train
from models_app.versions import current_versions
from occurrences.areas import area_add, area_named
from occurrences.imports.services import records_import
from occurrences.models import Decision, StudyArea, Taxon
from occurrences.reporting import Sighting, observation_submit
from occurrences.reviewing import observation_review
from occurrences.taxa import taxon_named
from validation.accuracy import accuracy_reports
from validation.retraining import versions_retrain

AREA = "Simulated island"
REVIEWED_ALREADY = 4


def run(progress: Progress) -> None:
    """Leave a good map, a failing one with its candidate, and reports waiting for review."""
    with TemporaryDirectory() as scratch:
        progress(0, "Simulating an island and its species")
        scenario = simulate(Path(scratch))
        area = add_island(scenario, part_of(progress, 0.05, 0.15))
    versions_train(
        area=area,
        taxa=None,
        until=scenario.cutoff,
        settings=Settings(),
        progress=part_of(progress, 0.15, 0.85),
    )
    versions_retrain(
        area=area, until=scenario.retrain_cutoff, progress=part_of(progress, 0.85, 1, "Retraining ")
    )
    _report_and_review(scenario)


def add_island(scenario: Scenario, progress: Progress) -> StudyArea:
    area = area_add(
        name=AREA,
        boundary=scenario.boundary,
        regions=scenario.regions,
        cell_size=scenario.cell_size,
    )
    layers_add(
        area=area,
        files=scenario.layers,
        categorical=scenario.categorical,
        progress=part_of(progress, 0, 0.7),
    )
    records_import(path=scenario.records, progress=part_of(progress, 0.7, 1))
    for species in scenario.species:
        Taxon.objects.filter(name=species.name).update(notes=species.notes)
    return area


def _report_and_review(scenario: Scenario) -> None:
    people = {role: _person(role) for role in Role}
    for index, seen in enumerate(scenario.pending):
        sighting = Sighting(
            taxon_named(seen.taxon), seen.longitude, seen.latitude, seen.date, notes=seen.notes
        )
        report = observation_submit(observer=people[Role.VOLUNTEER], sighting=sighting)
        if index < REVIEWED_ALREADY:
            observation_review(
                observation_id=report.pk, reviewer=people[Role.EXPERT], decision=Decision.VERIFIED
            )


def _person(role: Role) -> User:
    return user_add(email=f"{role}@example.org", role=role, name=f"Demo {role}")


def reports() -> list[dict[str, Any]]:
    return [report.as_json() for report in accuracy_reports(current_versions(area_named(AREA)))]


def new_passwords() -> dict[str, str]:
    """Give each role's account a new random password. None is stored in the clear."""
    passwords = {}
    for person in map(_person, Role):
        passwords[person.email] = secrets.token_hex(8)
        person.set_password(passwords[person.email])
        person.save(update_fields=["password"])
    return passwords
