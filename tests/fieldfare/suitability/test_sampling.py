import numpy as np
import pytest

from fieldfare.errors import CannotModelError
from fieldfare.rasters.grid import OFF_GRID
from fieldfare.suitability.sampling import sample_training_rows
from fieldfare.suitability.settings import Settings

IN_A_GAP = 5


def test_each_usable_cell_is_one_presence(landscape):
    cells = [*landscape.presences[:40], *landscape.presences[:40], OFF_GRID, IN_A_GAP]
    sampling = sample_training_rows(cells, [], landscape.stack, Settings())
    rows = sampling.rows
    assert rows.cells[rows.presence].tolist() == sorted(landscape.presences[:40])
    assert sampling.presences_without_values == 2
    assert np.isfinite(rows.values).all()


def test_too_few_usable_cells_says_how_many(landscape):
    cells = [*landscape.presences[:29], IN_A_GAP]
    with pytest.raises(CannotModelError, match="29 presence cells, and 30 are needed"):
        sample_training_rows(cells, landscape.group, landscape.stack, Settings())


def test_no_cells_at_all_says_so(landscape):
    with pytest.raises(CannotModelError, match="0 presence cells"):
        sample_training_rows([], [], landscape.stack, Settings())


@pytest.mark.parametrize(
    ("others", "kind", "target_group", "random"),
    [
        (0, "random", 0, 1500),
        (29, "random", 0, 1500),
        (60, "target_group_and_random", 100, 100),
        (760, "target_group_and_random", 800, 200),
        (1200, "target_group", 1240, 0),
        (1800, "target_group", 1500, 0),
    ],
)
def test_random_cells_help_a_small_group_and_never_outnumber_it(
    landscape, others, kind, target_group, random
):
    presences = landscape.presences[:40]
    group = landscape.group[~np.isin(landscape.group, presences)][:others]
    sampling = sample_training_rows(
        presences, [*group, IN_A_GAP], landscape.stack, Settings(background_cells=1500)
    )
    background, cells = sampling.background, sampling.rows.cells[~sampling.rows.presence]
    assert (background.kind, background.target_group) == (kind, target_group)
    assert background.random == random
    assert np.unique(cells).size == target_group + random
    assert np.isin(cells, [*group, *presences]).sum() >= target_group
