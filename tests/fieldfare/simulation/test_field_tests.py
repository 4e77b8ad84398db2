"""The demo's story, played out by the real ensemble."""

from types import SimpleNamespace

import pandas as pd
import pytest
import rasterio

from fieldfare.rasters.sampling import values_at
from fieldfare.rasters.stack import Layer, LayerStack
from fieldfare.simulation import simulate
from fieldfare.suitability.habitat_map import make_habitat_map
from fieldfare.suitability.settings import Settings


@pytest.fixture(scope="module", params=[(1, 300), (1, 120), (2, 120)], ids=str)
def scenario(request, tmp_path_factory):
    seed, side = request.param
    return simulate(tmp_path_factory.mktemp("island"), seed=seed, side=side)


def field_test(scenario, taxon, until, out_dir):
    records = pd.read_csv(scenario.records, parse_dates=["date"])
    records = records[(records.status == "verified") & (records.accuracy_m <= scenario.cell_size)]
    early, own = records.date.dt.date <= until, records.taxon == taxon
    layers = [Layer(path.stem, path, path.stem in scenario.categorical) for path in scenario.layers]
    with LayerStack(layers) as stack:
        cells = stack.grid.cells_at(records.longitude, records.latitude)
        habitat = make_habitat_map(
            presence_cells=cells[early & own],
            group_cells=cells[early & ~own],
            group_taxa=records.taxon[early & ~own],
            stack=stack,
            out_dir=out_dir,
            settings=Settings(),
        )
    with rasterio.open(out_dir / "suitable.tif") as suitable:
        hits = values_at(suitable, cells[~early & own])
    return SimpleNamespace(
        reports=len(hits),
        rate=hits.mean(),
        share=habitat.suitable_cells / habitat.mapped_cells,
        summary=habitat.summary,
    )


def test_the_good_map_catches_later_reports_on_a_modest_area(scenario, tmp_path):
    result = field_test(scenario, scenario.good, scenario.cutoff, tmp_path)
    assert result.reports > 300
    assert result.rate > 0.9
    assert result.share < 0.35


def test_the_failing_map_looks_fine_fails_and_is_mended(scenario, tmp_path):
    first = field_test(scenario, scenario.failing, scenario.cutoff, tmp_path / "first")
    assert first.summary["ensemble"]["cv_auc"] > 0.75
    assert first.rate < 0.65
    second = field_test(scenario, scenario.failing, scenario.retrain_cutoff, tmp_path / "second")
    assert second.reports > 150
    assert second.rate > 0.85


def test_small_models_map_the_rare_species(scenario, tmp_path):
    result = field_test(scenario, scenario.rare, scenario.cutoff, tmp_path)
    assert result.summary["method"] == "small_models"
    assert result.rate > result.share + 0.3
