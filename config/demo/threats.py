"""The demo's threat model. Its taxa live off the island, so no habitat map sees them."""

from fieldfare.progress import Progress
from fieldfare.simulation.flora import Flora
from fieldfare.threat.settings import ThreatSettings
from occurrences.imports.services import records_import
from occurrences.ranges.updating import ranges_catch_up
from threats.assessments import assessments_import
from threats.layers import world_layers_add
from threats.models import ThreatVersion
from threats.recipe import Recipe
from threats.training import version_train

QUICK = Recipe(ThreatSettings(repeats=1), area_layers=False)


def add_flora(flora: Flora) -> None:
    records_import(path=flora.records)
    ranges_catch_up()


def add_threat_model(flora: Flora, progress: Progress, recipe: Recipe = QUICK) -> ThreatVersion:
    assessments_import(path=flora.assessments)
    world_layers_add(files=[flora.layer])
    return version_train(recipe=recipe, until=flora.cutoff, progress=progress)
