"""The demo's story, told through the same services that people use."""

import secrets
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from accounts.models import Role
from config.demo.people import demo_person, report_and_review
from config.demo.threats import add_flora, add_threat_model
from fieldfare.progress import Progress, part_of
from fieldfare.simulation.flora import simulate_flora
from fieldfare.simulation.scenario import Scenario, simulate
from fieldfare.suitability.settings import Settings
from models_app.layers.services import layers_add
from models_app.models import Kind, ModelVersion
from models_app.training import versions_train
from occurrences.areas import area_add, area_named
from occurrences.imports.services import records_import
from occurrences.models import StudyArea, Taxon
from occurrences.taxa import taxon_named
from validation.accuracy import accuracy_json, area_reports
from validation.retraining import versions_retrain

AREA = "Simulated island"


def run(progress: Progress) -> None:
    """Leave a good map, a failing one with its candidate, a risk map and a threat model."""
    with TemporaryDirectory() as scratch:
        progress(0, "Simulating an island and its species")
        scenario = simulate(Path(scratch))
        progress(0.02, "Measuring the ranges of a simulated flora")
        # First, so that the island's reports are the latest.
        add_flora(flora := simulate_flora(Path(scratch)))
        area = add_island(scenario, part_of(progress, 0.05, 0.15))
        versions_train(
            area=area,
            taxa=None,
            until=scenario.cutoff,
            settings=Settings(),
            progress=part_of(progress, 0.15, 0.7),
        )
        retraining = part_of(progress, 0.7, 0.85, "Retraining: ")
        versions_retrain(area=area, until=scenario.retrain_cutoff, progress=retraining)
        add_risk_map(scenario, area, part_of(progress, 0.85, 0.92, "Risk map: "))
        progress(0.92, "Adding people, their reports and reviews")
        report_and_review(scenario)
        add_threat_model(flora, part_of(progress, 0.93, 1, "Extinction risk: "))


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


def add_risk_map(scenario: Scenario, area: StudyArea, progress: Progress) -> ModelVersion:
    """Map where the predator takes livestock, with layers of human pressure."""
    predator = scenario.predator
    layers_add(area=area, files=predator.layers, progress=part_of(progress, 0, 0.2))
    records_import(path=predator.records)
    Taxon.objects.filter(name=predator.species.name).update(notes=predator.species.notes)
    outcome = versions_train(
        area=area,
        taxa=[taxon_named(predator.species.name)],
        until=scenario.cutoff,
        settings=Settings(folds=5),
        kind=Kind.RISK,
        progress=part_of(progress, 0.3, 1),
    )
    return outcome.versions[0]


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
