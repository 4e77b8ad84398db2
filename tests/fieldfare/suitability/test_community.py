from dataclasses import replace

import numpy as np
import pytest
import rasterio

from fieldfare.metrics import auc
from fieldfare.rasters.stack import LayerStack
from fieldfare.suitability.community import Community, join_community
from fieldfare.suitability.folds import both_folds
from fieldfare.suitability.habitat_map import make_habitat_map
from fieldfare.suitability.settings import Settings
from fieldfare.suitability.storage import load_ensemble

QUICK = Settings(folds=3, spatial_folds=2)


def make(landscape, folder, presences, settings=QUICK):
    return make_habitat_map(
        presence_cells=landscape.presences[:presences],
        group_cells=landscape.group[:600],
        group_taxa=np.arange(600) % 3,
        stack=landscape.stack,
        out_dir=folder,
        settings=settings,
    ).summary


@pytest.mark.parametrize(("presences", "say"), [(20, 11 / 12), (100, 3 / 4)])
def test_the_network_has_more_say_for_a_rare_taxon(landscape, tmp_path, presences, say):
    summary = make(landscape, tmp_path, presences, replace(QUICK, dropped=("rain",)))
    network = summary["members"][-1]
    assert (network["name"], network["weight"]) == ("shared_network", pytest.approx(say))
    assert min(network["cv_auc"], network["spatial_auc"]) > 0.7
    ensemble = load_ensemble(tmp_path)
    assert ensemble.layers == ("noisy_warmth", "soil", "warmth")
    cells = np.random.default_rng(0).permutation(531 * 45)[:1001] % (531 * 44) + 531
    prediction = ensemble.predict(landscape.stack.subset(ensemble.layers).sample(cells))
    with rasterio.open(tmp_path / "suitability.tif") as raster:
        np.testing.assert_array_equal(prediction.suitability, raster.read(1).ravel()[cells])


def test_the_papers_recipe_is_five_equal_members(landscape, tmp_path):
    members = make(landscape, tmp_path, 250, replace(QUICK, recipe="paper"))["members"]
    assert [member["weight"] for member in members] == pytest.approx([0.2] * 5)


def test_the_taxa_of_a_group_share_one_community(landscape):
    cells, taxa = landscape.group[:300], np.arange(300) % 3
    first, second = (
        join_community(cells[taxa == t], cells[taxa != t], taxa[taxa != t], landscape.stack, QUICK)
        for t in (0, 2)
    )
    assert first.community is second.community
    assert first.taxon != second.taxon
    group = cells[taxa == 0], cells[taxa != 0], taxa[taxa != 0]
    with LayerStack(landscape.stack.layers) as reopened:
        assert join_community(*group, reopened, QUICK).community is first.community
    fewer = join_community(group[0][1:], *group[1:], landscape.stack, QUICK)
    assert fewer.community is not first.community


def test_held_out_scores_on_noise_are_chance_even_if_taxa_share_their_sites(make_rows):
    rng = np.random.default_rng(0)
    columns = {f"layer{j}": rng.normal(size=600) for j in range(20)}
    sites = make_rows(columns, np.ones(600, bool))
    taxa = [rng.choice(600, 20, replace=False) for _ in range(15)] * 2
    community, found = Community(sites, taxa, sites.presence, QUICK), []
    for taxon, own in enumerate(taxa[:15]):
        rows = replace(sites, presence=np.isin(sites.cells, own))
        trial = community.decision(taxon, rows, []).trial
        found.append(
            [auc(rows.presence, t.scores) for t in (trial.fit, trial.held_out, trial.by_block)]
        )
    training, *held_out = np.mean(found, axis=0)
    assert training > 0.7
    assert held_out == pytest.approx([0.5, 0.5], abs=0.05)


def test_a_taxon_in_one_spatial_fold_gets_no_spatial_score_from_the_network(make_rows):
    rng = np.random.default_rng(0)
    sites = make_rows({f"layer{j}": rng.normal(size=600) for j in range(5)}, np.ones(600, bool))
    endemic = np.flatnonzero(both_folds(sites, QUICK)[1] == 0)[:20]
    community = Community(sites, [endemic, np.arange(0, 600, 3)], sites.presence, QUICK)
    rows = replace(sites, presence=np.isin(sites.cells, endemic))
    other = community.decision(1, rows, []).trial
    by_block = community.decision(0, rows, [other]).trial.by_block
    assert (by_block.auc, by_block.weights.max()) == (0.5, 0)
