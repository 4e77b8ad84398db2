import pytest

from fieldfare.diagnostics.stored import StoredModel
from fieldfare.map_habitat import map_habitat


@pytest.fixture(scope="session")
def mistbell(scenario, tmp_path_factory):
    """The simulated species that needs a canopy above 68% and a temperature below 12 °C."""
    folder = tmp_path_factory.mktemp("mistbell")
    map_habitat(
        scenario.records,
        scenario.layers,
        folder,
        taxon=scenario.good,
        categorical=scenario.categorical,
        until=scenario.cutoff,
        keep_model=True,
    )
    return StoredModel(folder)
