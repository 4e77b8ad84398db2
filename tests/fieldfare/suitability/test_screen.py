import numpy as np
import pytest

from fieldfare.errors import InputError
from fieldfare.suitability.screen import Screen
from fieldfare.suitability.settings import Settings


def screen_layers(rows, **settings):
    return Screen(rows, Settings(**settings)).decisions(rows)


@pytest.fixture(scope="module")
def rows(make_rows):
    rng = np.random.default_rng(0)
    cause = rng.normal(size=3000)
    echo = cause + 0.5 * rng.normal(size=3000)
    columns = {
        "skewed_echo": np.exp(4 * echo),  # only its ranks are correlated with the cause
        "cause": cause,
        "noise": rng.normal(size=3000),
        "flat": np.zeros(3000),
        "zone": np.digitize(cause, [-1, 0, 1]),
    }
    return make_rows(columns, rng.random(3000) < np.exp(-8 * cause**2), categorical=["zone"])


def test_the_layer_that_explains_more_stays(rows):
    found = {layer.name: layer for layer in screen_layers(rows)}
    assert [name for name in found if found[name].kept] == ["cause", "noise", "zone"]
    assert "cause" in found["skewed_echo"].reason
    assert "one value" in found["flat"].reason
    assert found["cause"].deviance_explained > 30
    assert found["noise"].deviance_explained < 1


def test_a_pinned_layer_displaces_a_better_one(rows):
    found = screen_layers(rows, pinned=("skewed_echo",))
    assert [layer.name for layer in found if layer.kept] == ["skewed_echo", "noise", "zone"]


def test_two_pinned_layers_both_stay(rows):
    found = screen_layers(rows, pinned=("skewed_echo", "cause"))
    assert [layer.name for layer in found if not layer.kept] == ["flat"]


def test_pinning_an_unknown_layer_is_refused(rows):
    with pytest.raises(InputError, match="Cannot pin snow"):
        screen_layers(rows, pinned=("snow",))


def test_a_dropped_layer_makes_room_for_its_rival(rows):
    found = {layer.name: layer for layer in screen_layers(rows, dropped=("cause",))}
    assert [name for name in found if found[name].kept] == ["skewed_echo", "noise", "zone"]
    assert "dropped" in found["cause"].reason
