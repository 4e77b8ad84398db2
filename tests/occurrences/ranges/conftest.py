import pytest

from occurrences.ranges.signals import ranges_changed
from tests.support.site import decide, submit


@pytest.fixture
def find(volunteer, expert):
    def verified(taxon, place, **more):
        report = submit(volunteer, taxon, place, **more)
        decide(expert, report)
        report.refresh_from_db()
        return report

    return verified


@pytest.fixture
def square(find, thistle):
    """Four corners, half a degree apart, and a report in the middle."""
    places = [(10, 45), (10.5, 45), (10.5, 45.5), (10, 45.5), (10.25, 45.25)]
    return [find(thistle, place) for place in places]


@pytest.fixture
def heard():
    found = []

    def listen(changes, **signal):
        found.extend(changes)

    ranges_changed.connect(listen)
    yield found
    ranges_changed.disconnect(listen)
