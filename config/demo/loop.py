"""The demo's story, told through the same services that people use."""

import secrets
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from accounts.models import Role
from config.demo.people import demo_person, report_and_review
from fieldfare.progress import Progress, part_of
from fieldfare.simulation.scenario import Scenario, simulate
from fieldfare.suitability.settings import Settings
from models_app.layers.services import layers_add
from models_app.training import versions_train
from occurrences.areas import area_add, area_named
from occurrences.imports.services import records_import
from occurrences.models import StudyArea, Taxon
from validation.accuracy import accuracy_json, area_reports
from validation.retraining import versions_retrain

AREA = "Simulated island"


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
    report_and_review(scenario)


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


def reports() -> list[dict[str, Any]]:
    area = area_named(AREA)
    return accuracy_json(area, area_reports(area))


def new_passwords() -> dict[str, str]:
    """Give each role's account a new random password. None is stored in the clear."""
    passwords = {}
    for person in map(demo_person, Role):
        passwords[person.email] = secrets.token_hex(8)
        person.set_password(passwords[person.email])
        person.save(update_fields=["password"])
    return passwords
