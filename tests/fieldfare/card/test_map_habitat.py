import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import rasterio
from rasterio.vrt import WarpedVRT

from fieldfare.card.blocks import Facts, Gallery, Picture, Section, Table, Text
from fieldfare.card.card import Card
from fieldfare.errors import FieldfareError
from fieldfare.map_habitat import map_habitat
from fieldfare.rasters.common_grid import layers_on_first_grid
from fieldfare.rasters.stack import LayerStack
from tests.support.site import command


def test_the_sloth_is_mapped_with_its_biomes(real_data, tmp_path):
    folder = real_data / "dismo-bradypus"
    layers = sorted(folder.glob("*.tif"))
    made = command(
        *("map_habitat", folder / "bradypus.csv", *layers, "--taxon", "Bradypus variegatus"),
        *("--categorical", "biome", "--out", tmp_path),
    )
    names = {"suitability.tif", "votes.tif", "suitable.tif", "report.html"}
    assert {path.name for path in tmp_path.iterdir()} == names
    with rasterio.open(tmp_path / "suitable.tif") as suitable, rasterio.open(layers[0]) as first:
        assert (suitable.shape, suitable.transform) == (first.shape, first.transform)
        assert suitable.read(1, masked=True).count() == made["cells"]
    assert "maxent" in made["members"] and made["ensemble"]["cv_auc"] > 0.8
    assert "Suitability against biome" in (tmp_path / "report.html").read_text()


def test_the_other_taxa_are_the_background_and_later_records_do_not_train(mistbell, scenario):
    early = next(s.early_reports for s in scenario.species if s.name == scenario.good)
    assert mistbell.summary["background"]["target_group"] > mistbell.summary["presences"]
    trained = re.search(r"(\d+) of \d+ are on", (mistbell.folder / "report.html").read_text())
    assert mistbell.summary["presences"] <= int(trained[1]) <= early


def test_the_report_stands_alone_and_holds_no_coordinates(mistbell, scenario):
    report = (mistbell.folder / "report.html").read_text()
    sources = re.findall(r'(?:src|href)="(.{5})', report)
    assert set(sources) == {"data:"} and len(sources) > 15 and "<script" not in report
    words = re.sub(r'src="[^"]*"', "", report)
    places = pd.read_csv(scenario.records).filter(regex="(?i)^(decimal)?(lat|lon)").to_numpy()
    assert places.size and not any(f"{abs(x):.3f}" in words for x in places.ravel() if abs(x) > 5)
    assert not any(f"{x:.0f}" in words for x in mistbell.rows.x if abs(x) > 10_000)


def test_every_text_of_a_card_stays_text():
    text = '"><i>'
    picture = Picture("p", text, lambda: b"", text)
    blocks = [Text(text), Facts({text: text}), Table(text, [text], [[text, text]])]
    html = Card(text, [Section(text, [*blocks, Gallery([picture])])]).html()
    assert "<i>" not in html and "&quot;&gt;&lt;i&gt;" in html


def test_a_layer_on_another_grid_is_aligned_to_the_first(scenario, tmp_path):
    first = next(path for path in scenario.layers if path.stem == "temperature")
    with rasterio.open(first) as source, WarpedVRT(source, crs="EPSG:4326") as degrees:
        rasterio.shutil.copy(degrees, tmp_path / "degrees.tif", driver="GTiff")
    with LayerStack(layers_on_first_grid([first, tmp_path / "degrees.tif"], tmp_path)) as stack:
        values = stack.sample(stack.random_cells(2000, seed=0))
    assert len(values) == 2000 and np.corrcoef(values.T)[0, 1] > 0.98


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"taxon": None}, "holds several taxa.*Simulanthus nebulosus"),
        ({"categorical": ["moon"]}, "moon is marked as categorical.*canopy"),
        ({"categorical": ["temperature"]}, "temperature.tif is marked categorical"),
        ({"until": pd.Timestamp("1900-01-01").date()}, "0 presence cells.*made by 1900-01-01"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(scenario, tmp_path, choice, message):
    with pytest.raises(FieldfareError, match=message):
        arguments = {"taxon": scenario.good} | choice
        map_habitat(scenario.records, scenario.layers, tmp_path / "out", **arguments)
    assert not (tmp_path / "out").exists()


def test_the_example_in_the_manual_runs(tmp_path, monkeypatch):
    manual = (Path(__file__).parents[3] / "docs" / "library.md").read_text()
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], names)
    assert names["figures"]["auc"] > 0.7
    assert max(names["importance"], key=names["importance"].get) in ("canopy", "elevation")
    assert 0 <= names["at_a_site"].suitability[0] <= 1
    assert names["field_test"]["rate"] > 0.7
