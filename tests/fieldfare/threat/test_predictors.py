import numpy as np
import pandas as pd
import pytest
import rasterio
from pyproj import Transformer
from rasterio.transform import from_origin

from fieldfare.errors import InputError
from fieldfare.threat.columns import Columns, covered
from fieldfare.threat.layers import ThreatLayer, find_layers, layer_values
from fieldfare.threat.predictor_table import read_predictor_table
from fieldfare.threat.predictors import combine, predictors_from_records


def raster(path, values, transform, crs="EPSG:4326"):
    values = np.array(values, "float32", ndmin=3)
    count, height, width = values.shape
    size = {"count": count, "height": height, "width": width, "dtype": "float32"}
    with rasterio.open(path, "w", crs=crs, transform=transform, nodata=-9999, **size) as file:
        file.write(values)
    return path


@pytest.fixture
def layers(tmp_path):
    """Cells of a degree, from 10° E along the equator's north. The last five are sea."""
    sea = [-9999] * 5
    named = {"population": [5, 50, 500], "elevation": [10, 30, 20], "ecoregions": [100, 900, 900]}
    files = [
        raster(tmp_path / f"{name}.tif", [values + sea], from_origin(10, 1, 1, 1))
        for name, values in named.items()
    ]
    return find_layers(files, tmp_path)


def test_layers_are_summarised_and_classes_are_counted(layers):
    taxa = ["Poa annua"] * 3 + ["Carex maritima", "Zostera marina"]
    points = [10.5, 11.5, 12.5, 13.1, 17.5], [0.5] * 5
    table = predictors_from_records(taxa, *points, layers)
    wanted = ["population_min", "elevation_max", "elevation_mean", "ecoregions_classes", "genus"]
    assert table.loc["Poa annua", wanted].tolist() == [5, 30, 20, 2, "Poa"]
    assert table.loc["Poa annua", "ecoregions_commonest"] == "900"
    assert "ecoregions_mean" not in table
    assert table.loc["Carex maritima", "population_mean"] == 500, "just off the coast"
    assert np.isnan(table.loc["Zostera marina", "population_mean"])
    alone = predictors_from_records(taxa[:3], points[0][:3], points[1][:3], layers)
    pd.testing.assert_frame_equal(alone, table.loc[["Poa annua"]])
    paper = Columns.of(table.assign(centroid_latitude=[1, 2, 3]), paper_only=True).names
    assert paper == ["eoo_km2", "centroid_latitude", "population_min", "elevation_max"]


def test_a_fine_projected_layer_is_averaged_within_five_km(tmp_path):
    x, y = np.meshgrid(*[np.arange(-9950, 10_000, 100)] * 2)
    bands, origin = [0 * x, np.hypot(x, y)], from_origin(490_000, 4_010_000, 100, 100)
    path = raster(tmp_path / "distance.tif", bands, origin, "EPSG:32612")
    centre = Transformer.from_crs(32612, 4326, always_xy=True).transform([500_000], [4_000_000])
    found = layer_values([ThreatLayer("distance", path, band=2)], *np.array(centre))
    assert found == pytest.approx([5000 * 2 / 3], rel=0.01)


def test_patches_of_whole_numbers_under_an_unknown_name_are_not_guessed_at(tmp_path):
    patches, origin = [np.repeat([11, 42, 90], 4)], from_origin(10, 1, 1, 1)
    files = [raster(tmp_path / f"{name}.tif", patches, origin) for name in ("elevation", "wwf")]
    with pytest.raises(InputError, match="wwf has whole numbers in patches"):
        find_layers(files, tmp_path)
    assert not any(layer.categorical for layer in find_layers(files, tmp_path, continuous=["wwf"]))


def test_the_user_decides_what_holds_classes(layers, tmp_path):
    files = [layer.path for layer in layers]
    told = find_layers(files, tmp_path, categorical=["Elevation"], continuous=["ecoregions"])
    assert [layer.name for layer in told if layer.categorical] == ["elevation"]


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "table.csv").write_text(text, "utf-8")
        return read_predictor_table(tmp_path / "table.csv", **options)

    return read


def test_labels_and_identifiers_are_no_predictors(read):
    text = (
        ",wcvp_id,name,category,is_threatened,old,EOO,conr_aoo,conr_locs,n_specimens,height\n"
        "1,77,Poa annua L.,LC,0,NT,9000,40,9,12,0.2\n2,78,Poa alpina,EN,1,VU,,8,2,2,NA\n"
        "3,79,Poa laxa,,,,0,0,0,0,0.1\n"
    )
    table = read(text)
    assert list(table.rows) == ["eoo_km2", "aoo_km2", "locations", "records", "height", "genus"]
    assert set(table.ignored) == {"wcvp_id", "category", "is_threatened", "old"}
    assert table.rows.loc["Poa alpina", "eoo_km2"] == 8
    assert covered(table.rows).tolist() == [True, True, False]
    chosen = read(text, keep=["wcvp_id"], ignore=["height"]).rows
    assert "wcvp_id" in chosen and "height" not in chosen


def test_criteria_and_trends_are_known_by_their_values(read):
    table = read(
        "name,eoo,basis,trend,habit\nPoa annua,9000,none,Stable,herb\n"
        "Poa alpina,8,B1ab(iii),Decreasing,herb\nPoa laxa,7,D2,Unknown,tuft\n"
    )
    assert table.ignored == dict.fromkeys(["basis", "trend"], "comes from an assessment")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,eoo\nPoa annua,3\nPoa annua L.,4\n", "rows 2 and 3 are both of Poa annua"),
        ("name,eoo\nPoa annua,3\nPoa laxa,big\n", "eoo holds 'big' in row 3"),
        ("name,eoo\nPoa annua,-9999\nPoa laxa,-1\n", "'-1' in row 3, which is impossible"),
        ("name,lat\nPoa annua,91\n", "lat holds '91' in row 2"),
        ("name,category\nPoa annua,LC\n", "no column of numbers"),
    ],
)
def test_bad_tables_are_refused_with_the_cause(read, text, message):
    with pytest.raises(InputError, match=f"table.csv: .*{message}"):
        read(text)


def test_traits_alone_do_not_cover_a_taxon_with_no_records(read):
    traits = read("name,height\nPoa annua,0.2\nPoa laxa,0.1\n").rows
    both = combine(predictors_from_records(["Poa annua"], [10], [50]), traits)
    assert covered(both).to_dict() == {"Poa annua": True, "Poa laxa": False}
    assert both.loc["Poa annua", ["height", "aoo_km2"]].tolist() == [0.2, 4]
