import pytest

from config.demo.threats import add_flora, add_threat_model
from fieldfare.progress import silent
from fieldfare.simulation.flora import simulate_flora
from occurrences.models import DueRange
from tests.support.database import Snapshot
from tests.support.threats import QUICK
from threats.assessments import assessments_import
from threats.versions import version_numbered


@pytest.fixture(scope="session")
def flora(tmp_path_factory):
    return simulate_flora(tmp_path_factory.mktemp("flora"))


@pytest.fixture(scope="session")
def flora_snapshot(flora):
    def set_up():
        add_flora(flora)
        add_threat_model(flora, silent, QUICK)

    return Snapshot(set_up)


@pytest.fixture
def model(db, flora_snapshot):
    """The current version, trained up to the flora's cut-off. Name it before other fixtures."""
    flora_snapshot.restore()
    DueRange.objects.all().delete()  # Copying the reports back has set off their triggers.
    return version_numbered(None)


@pytest.fixture
def load(db, tmp_path):
    """Import lines of name, category and year."""

    def load_lines(*lines):
        path = tmp_path / "list.csv"
        path.write_text("\n".join(["name,category,year", *lines]))
        return assessments_import(path=path)

    return load_lines
