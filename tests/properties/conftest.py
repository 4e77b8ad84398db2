import pytest
from hypothesis.internal.conjecture import providers


@pytest.fixture(autouse=True)
def _same_examples_in_any_order(monkeypatch):
    """Hypothesis would mix in constants from whichever of our modules happen to be imported."""
    monkeypatch.setattr(providers, "_get_local_constants", lambda: providers._local_constants)
