"""A simulated island, its species and its volunteers, for the demo and the tests."""

from fieldfare.simulation.reports import Sighting
from fieldfare.simulation.scenario import Scenario, simulate
from fieldfare.simulation.species import Species

__all__ = ["Scenario", "Sighting", "Species", "simulate"]
