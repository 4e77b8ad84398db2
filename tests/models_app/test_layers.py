from io import BytesIO

import numpy as np
import pyogrio
import pytest
import rasterio
import shapely
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from fieldfare.errors import InputError
from fieldfare.rasters.derivations import KINDS
from jobs.files import local_path
from models_app.layers.services import layer_named, layers_in_use, open_stack
from models_app.versions import version_named
from occurrences.areas import area_named, shape_of
from occurrences.models import StudyArea
from tests.support.site import command, run_jobs


@pytest.fixture
def rewrite(island, tmp_path):
    def write(layer, name, change=lambda values: values, **profile):
        with rasterio.open(local_path(layer_named(island.area, layer).file)) as source:
            values, profile = source.read(1), source.meta | profile
        with rasterio.open(tmp_path / name, "w", **profile) as copy:
            copy.write(change(values), 1)
        return tmp_path / name

    return write


def without_every(nth, first):
    def change(values):
        values[first::nth] = np.nan
        return values

    return change


def upload(path):
    return SimpleUploadedFile(path.name, path.read_bytes())


def train(island):
    scenario = island.scenario
    trained = command("train", island.area, "--taxon", scenario.good, "--until", scenario.cutoff)
    return version_named(island.area.name, scenario.good, trained["versions"][0]["version"])


def test_degrees_serve_a_boundary_without_a_crs_and_the_grid_stays_equal_area(db, tmp_path):
    path, square = tmp_path / "area.shp", shapely.box(-112, 40, -111.9, 40.1)
    pyogrio.raw.write(
        path, shapely.to_wkb([square]), [], [], crs="EPSG:4326", geometry_type="Polygon"
    )
    path.with_suffix(".prj").unlink()
    added = command(
        "add_area", "Square", "--boundary", path, "--cell-size", 1000, "--crs", "EPSG:4326"
    )
    assert "laea" in added["crs"]
    assert shape_of(area_named("Square")).bounds == square.bounds


def test_only_managers_add_areas_and_never_from_a_pointer(client, scenario, expert, manager):
    def send(boundary):
        return client.post("/api/areas/", {"name": "Isle", "cell_size": 3000, "boundary": boundary})

    client.force_login(expert)
    assert send(upload(scenario.boundary)).status_code == 403
    client.force_login(manager)
    pointer = (
        f'<OGRVRTDataSource><OGRVRTLayer name="{scenario.boundary.stem}"><SrcDataSource>'
        f"{scenario.boundary}</SrcDataSource></OGRVRTLayer></OGRVRTDataSource>"
    )
    send(SimpleUploadedFile("area.vrt", pointer.encode()))
    assert "area.vrt cannot be read" in run_jobs().lines[0]
    assert send(upload(scenario.boundary)).status_code == 202
    assert (run_jobs().state, StudyArea.objects.get().name) == ("done", "Isle")


def test_a_layers_kind_is_stored_once_and_changes_only_on_request(island, rewrite):
    def kind_after(*options):
        command("add_layers", island.area, soil, *options)
        with open_stack([layer_named(island.area, "soil")]) as stack:
            return stack.layers[0].categorical

    soil = rewrite("soil", "soil.tif")
    assert [kind_after(), kind_after("--continuous", "soil"), kind_after()] == [True, False, False]
    assert kind_after("--categorical", "soil")
    assert island.good.layers.get(name="soil").categorical
    with pytest.raises(InputError, match="both categorical and continuous"):
        kind_after("--categorical", "soil", "--continuous", "Soil")


def test_points_beyond_each_edge_have_no_value(island):
    west, south, east, north = shape_of(island.area).bounds
    x, y = (west + east) / 2, (south + north) / 2
    cells = island.area.grid.cells_at(
        [west - 1, east + 1, x, x, x], [y, y, south - 1, north + 1, y]
    )
    with open_stack(list(layers_in_use(island.area))) as stack:
        assert np.isfinite(stack.sample(cells)).any(axis=1).tolist() == [False] * 4 + [True]


def test_gaps_in_different_cells_make_one_mask_and_are_reported(island, rewrite, client, manager):
    files = [rewrite("elevation", f"gappy{n}.tif", without_every(30, n)) for n in range(3)]
    (joint,) = command("add_layers", island.area, *files)["warnings"]
    assert all(name in joint for name in ("gappy0", "gappy1", "gappy2"))
    half = rewrite("elevation", "half.tif", without_every(2, 0))
    named = command("add_layers", island.area, half)["warnings"][0]
    assert named.startswith("half has no value in 5")
    client.force_login(manager)
    assert named in client.get(f"/manage/areas/{island.area.pk}/layers/").text
    assert named in client.get(layer_named(island.area, "half").get_absolute_url()).text

    command("remove_layer", island.area, "half")
    assert command("list_layers", island.area)["warnings"] == [joint]
    version = train(island)
    assert version.mapped_km2 == pytest.approx(0.9 * island.good.mapped_km2, rel=0.02)
    assert version.summary["presences_without_values"] > 0


def test_a_mask_and_a_derived_layer_reach_the_next_version_only(island):
    command("derive_layer", island.area, "eastness", "--elevation", "Elevation")
    soil = layer_named(island.area, "soil")
    code = soil.classes[0]
    command("derive_layer", island.area, "class_mask", "--layer", "soil", "--classes", code)
    version = train(island)
    with rasterio.open(local_path(soil.file)) as classes:
        masked = classes.read(1) == code
    for one, is_blank in ((version, True), (island.good, False)):
        with rasterio.open(one.raster("suitability")) as raster:
            assert np.isnan(raster.read(1)[masked]).all() == is_blank
    added = set(version.layers.all()) - set(island.good.layers.all())
    assert {layer.name for layer in added} == {"eastness", "soil_mask"}
    assert version.inputs_sha256 != island.good.inputs_sha256


def test_a_derived_layers_checksum_follows_its_recipe_and_its_inputs(island, rewrite):
    def checksum(*options):
        command("derive_layer", island.area, "tpi", "--elevation", "elevation", *options)
        return layer_named(island.area, "tpi").source_sha256

    first = checksum()
    assert checksum() == first != checksum("--inner-radius", 0)
    command("add_layers", island.area, rewrite("elevation", "elevation.tif", np.negative))
    assert checksum() != first
    with pytest.raises(InputError, match="would replace the layer that it is made from"):
        checksum("--name", "Elevation")
    with pytest.raises(InputError, match="soil holds classes"):
        command("derive_layer", island.area, "slope", "--elevation", "soil")


def test_uploading_and_deriving_in_the_browser(island, rewrite, client, manager, tmp_path):
    client.force_login(manager)
    page = f"/manage/areas/{island.area.pk}/layers/"
    rewrite("elevation", "depth.asc", np.nan_to_num, driver="AAIGrid", nodata=None)
    client.post(page, {"rasters": [upload(path) for path in tmp_path.glob("depth.*")]})
    assert run_jobs().lines == ["Added depth."]

    for kind in KINDS:
        assert f"?kind={kind}" in client.get(f"{page}derive/").text
        assert "Make the layer" in client.get(f"{page}derive/?kind={kind}").text
    assert (
        "above 0"
        in client.post(f"{page}derive/?kind=slope", {"elevation": "depth", "scale": 0}).text
    )
    well = shapely.to_geojson(shape_of(island.area).centroid).encode()
    client.post(
        f"{page}derive/?kind=distance", {"features": SimpleUploadedFile("wells.json", well)}
    )
    assert "distance (features = wells.json)" in client.get(run_jobs().next_url).text
    layer = layer_named(island.area, "wells_distance")
    assert layer.minimum < island.area.cell_size < layer.maximum

    longitude, latitude = island.area.boundary.centroid.coords
    x, y = (longitude + 180) / 360, (1 - np.arcsinh(np.tan(np.radians(latitude))) / np.pi) / 2
    tile = client.get(f"/manage/layers/{layer.pk}/6/{int(x * 64)}/{int(y * 64)}.png")
    assert len(Image.open(BytesIO(tile.content)).getcolors(2**16)) > 20


def test_the_api_adds_derives_lists_and_withdraws(island, rewrite, client, manager):
    client.force_login(manager)
    area = {"area": island.area.pk}
    tiles = [upload(rewrite("elevation", f"{n}.tif", without_every(2, n))) for n in range(2)]
    assert (
        client.post("/api/layers/", area | {"rasters": tiles, "mosaic": "dem"}).status_code == 202
    )
    assert run_jobs().lines == ["Added dem."]
    assert client.post("/api/layers/derive/", area | {"kind": "slope"}).status_code == 400
    client.post("/api/layers/derive/", area | {"kind": "ruggedness", "elevation": "dem"})
    run_jobs()
    newest, dem, *_ = client.get("/api/layers/", area | {"in_use": True}).json()["results"]
    assert (newest["name"], newest["made_from"]) == ("ruggedness", [dem["id"]])
    assert dem["missing_cells"] == layer_named(island.area, "elevation").missing_cells
    assert client.delete(f"/api/layers/{dem['id']}/").status_code == 204
    assert "Since replaced or removed" in client.get(f"/manage/layers/{newest['id']}/").text
