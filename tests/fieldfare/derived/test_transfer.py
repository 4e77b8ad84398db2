import numpy as np
import pytest

from fieldfare.derived.transfer import LOST, transfer
from fieldfare.errors import InputError
from tests.fieldfare.derived.conftest import read, stack_of


@pytest.fixture
def project(model, tmp_path):
    def run(**given):
        layers = {name: stack_of(tmp_path / name, each).layers for name, each in given.items()}
        return transfer(model.folder, model.stack, tmp_path / "out", **layers)

    return run


def test_warming_takes_habitat_from_a_species_of_the_cold(model, project, tmp_path):
    found = project(future={"Warmth": model.layers["warmth"] + 1.5})
    was, will_be = read(model.folder / "suitable.tif"), read(tmp_path / "out/suitable.tif")
    np.testing.assert_array_equal(read(tmp_path / "out/change.tif") == LOST, was > will_be)
    assert found.change.lost == np.sum(was > will_be) > 10 * found.change.gained
    assert (found.replaced, found.warnings) == (["warmth"], [])


def test_a_class_that_training_never_saw_is_mapped_and_marked_novel(model, project, tmp_path):
    layers = {name: values[1:, :200].copy() for name, values in model.layers.items()}
    layers["soil"][0, :20] = 9
    found = project(elsewhere=layers)
    assert found.mapped == 600
    np.testing.assert_array_equal(read(tmp_path / "out/mess.tif") < 0, layers["soil"] == 9)


@pytest.mark.parametrize(("scale", "offset"), [(10, 0), (1, 273), (1.8, 32), (0.1, 0)])
def test_a_layer_in_other_units_is_named(model, project, scale, offset):
    found = project(future={"warmth": model.layers["warmth"] * scale + offset})
    (warning,) = found.warnings
    assert warning.startswith("warmth runs from")


def test_a_missing_layer_is_named(model, project):
    with pytest.raises(InputError, match="missing: warmth"):
        project(elsewhere={name: model.layers[name] for name in ("rain", "soil")})
