"""A simulated flora with assessments, and a threat model that trains quickly."""

from fieldfare.threat.settings import ThreatSettings
from threats.recipe import Recipe

QUICK = Recipe(ThreatSettings(repeats=1, folds=2, bootstraps=5))
QUICKLY = ["--repeats", 1, "--folds", 2, "--bootstraps", 5]
