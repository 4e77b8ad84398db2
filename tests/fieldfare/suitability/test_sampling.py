from dataclasses import replace

import numpy as np
import pytest
from affine import Affine
from scipy.spatial.distance import pdist

from fieldfare.errors import CannotModelError, InputError
from fieldfare.rasters.grid import OFF_GRID, Grid
from fieldfare.rasters.stack import LayerStack
from fieldfare.suitability.folds import both_folds
from fieldfare.suitability.sampling import sample_training_rows
from fieldfare.suitability.settings import Settings
from fieldfare.suitability.thinning import thin

IN_A_GAP = 5


def test_each_usable_cell_is_one_presence(landscape):
    cells = [*landscape.presences[:40], *landscape.presences[:40], OFF_GRID, IN_A_GAP]
    sampling = sample_training_rows(cells, [], landscape.stack, Settings())
    rows = sampling.rows
    assert rows.cells[rows.presence].tolist() == sorted(landscape.presences[:40])
    assert sampling.presences_without_values == 2
    assert np.isfinite(rows.values).all()


def test_too_few_usable_cells_says_how_many(landscape):
    cells = [*landscape.presences[:4], IN_A_GAP]
    with pytest.raises(CannotModelError, match="4 presence cells, and 5 are needed"):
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


def sample(landscape, *, others=0, absences=0, **settings):
    presences = landscape.presences[:40]
    elsewhere = landscape.group[~np.isin(landscape.group, presences)]
    absent = [*elsewhere[::-1][:absences], *presences[:3]]
    return sample_training_rows(
        presences, elsewhere[:others], landscape.stack, Settings(**settings), absent
    )


@pytest.mark.parametrize(
    ("others", "absences", "background", "kind", "absences_used"),
    [
        (0, 200, "auto", "absences", 200),
        (300, 200, "auto", "absences", 200),
        (1200, 200, "auto", "target_group", 200),
        (1200, 6, "auto", "target_group", 6),
        (1200, 200, "absences", "absences", 200),
        (1200, 200, "random", "random", 0),
        (300, 600, "target_group", "target_group_and_random", 600),
    ],
)
def test_absences_replace_the_background_only_if_they_cover_the_search(
    landscape, others, absences, background, kind, absences_used
):
    sampling = sample(landscape, others=others, absences=absences, background=background)
    assert (sampling.background.kind, sampling.background.absences) == (kind, absences_used)
    assert sum(vars(sampling.background).values()) == (~sampling.rows.presence).sum()


def test_a_handful_of_absences_cannot_be_the_background(landscape):
    assert sample(landscape, absences=6).background.random == 10_000
    with pytest.raises(CannotModelError, match="in vain: 6, and 30"):
        sample(landscape, absences=6, background="absences")


def test_a_bias_layer_is_drawn_from_in_proportion(landscape):
    stack = LayerStack(replace(layer, categorical=False) for layer in landscape.stack.layers)
    settings = Settings(background="bias_layer", bias_layer="soil")
    with stack:
        rows = sample_training_rows(landscape.presences, [], stack, settings).rows
        soil = stack.sample(stack.random_cells(30_000, seed=0))[:, 2]
    assert np.isfinite(rows.values).all()
    for code in (1, 2, 3):
        share = np.mean(rows.values[~rows.presence, 2] == code)
        assert share == pytest.approx(soil[soil == code].sum() / soil.sum(), abs=0.015)


@pytest.mark.parametrize("layer", ["soil", "warmth"])
def test_classes_and_negative_values_are_no_measure_of_effort(landscape, layer):
    with pytest.raises(InputError, match=f"bias layer {layer}"):
        sample(landscape, background="bias_layer", bias_layer=layer)


def test_thinning_leaves_no_two_presences_close_and_every_fold_with_some(landscape):
    settings = Settings(thinning_m=30_000)
    sampling = sample_training_rows(landscape.presences, landscape.group, landscape.stack, settings)
    rows = sampling.rows
    # The grid's own metres differ from the ground's by about 1% here.
    assert pdist(np.column_stack([rows.x, rows.y])[rows.presence]).min() > 29_500
    assert 10 < rows.presence.sum() == 250 - sampling.presences_thinned
    assert sampling.background.target_group < 100
    for folds in both_folds(rows, settings):
        assert set(folds[rows.presence]) == set(folds)


def test_thinning_measures_metres_on_a_grid_of_degrees():
    grid = Grid("EPSG:4326", Affine(0.01, 0, 10, 0, -0.01, 60), width=2, height=2)
    assert thin(np.array([0, 1]), grid, 800, seed=0).size == 1  # 558 m apart
    assert thin(np.array([0, 2]), grid, 800, seed=0).size == 2  # 1,114 m apart
