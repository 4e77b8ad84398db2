"""The catalogue, against a local server with WorldClim's layout."""

import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from zipfile import ZipFile

import numpy as np
import pytest
import rasterio
import shapely
from affine import Affine

from fieldfare.errors import InputError
from fieldfare.rasters.catalogue import tiles_under
from models_app.layers.services import layers_in_use
from occurrences.areas import area_add
from tests.support.site import command, run_jobs

# bio7 is bio5 less bio6.
CLIMATE = {f"bio{n}": 100.0 + n for n in range(1, 20)} | {"bio5": 30, "bio6": -8, "bio7": 38}


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        if "busy" in self.path:
            return self.send_error(503)
        return super().do_GET()


@pytest.fixture(autouse=True)
def served(tmp_path, settings, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        settings.LAYER_CATALOGUE_URL = f"http://127.0.0.1:{server.server_port}/base"
        yield
        server.shutdown()


def publish(path, values, west):
    path.parent.mkdir(parents=True, exist_ok=True)
    transform = Affine(1, 0, west, 0, -1, 60)
    with rasterio.open(path, "w", "GTiff", 30, 30, len(values), 4326, transform, "float32") as file:
        file.write(np.ones((len(values), 30, 30)) * np.reshape(values, (-1, 1, 1)))
    return path


@pytest.fixture
def area_of(db, tmp_path):
    def add(cell_size):
        """Wisconsin straddles 90° W, where tiles 15 and 16 meet."""
        path = tmp_path / "area.geojson"
        path.write_text(shapely.to_geojson(shapely.box(-90.5, 44, -89.5, 45)))
        return area_add(name="Straddle", boundary=path, cell_size=cell_size)

    return add


def ranges(area):
    return {layer.name: (layer.minimum, layer.maximum) for layer in layers_in_use(area)}


def test_tiles_have_worldclims_numbers():
    kerala, kosovo, qatar = shapely.points([(76, 10), (21, 42.6), (51.2, 25.3)])
    assert [tiles_under(place) for place in (kerala, kosovo, qatar)] == [[33], [19], [32]]


@pytest.mark.parametrize("order", [list, sorted])
def test_a_fine_grid_joins_tiles_in_either_band_order(tmp_path, area_of, order):
    for number, west in ((15, -120), (16, -90)):
        stem = tmp_path / f"tiles/tile/tile_{number}_wc2.1_30s"
        publish(stem.with_name(f"{stem.name}_bio.tif"), [CLIMATE[n] for n in order(CLIMATE)], west)
        publish(stem.with_name(f"{stem.name}_elev.tif"), [number], west)
    area = area_of(4000)
    fetched = command("fetch_layers", area, "BIO2", "bio12", "elevation")
    assert fetched == {"layers": ["bio2", "bio12", "elevation"]}
    assert ranges(area) == {"bio2": (102, 102), "bio12": (112, 112), "elevation": (15, 16)}


def test_a_coarse_grid_takes_the_worlds_archive(tmp_path, area_of, client, manager):
    (tmp_path / "base").mkdir()
    with ZipFile(tmp_path / "base/wc2.1_10m_bio.zip", "w") as archive:
        for number, value in enumerate(CLIMATE.values(), start=1):
            archive.write(
                publish(tmp_path / "one.tif", [value], -100), f"wc2.1_10m_bio_{number}.tif"
            )
    area = area_of(20_000)
    client.force_login(manager)
    client.post(f"/manage/areas/{area.pk}/layers/catalogue/", {"names": ["bio1"]})
    assert run_jobs().lines == ["Added bio1."]
    assert (
        client.post("/api/layers/fetch/", {"area": area.pk, "names": "climate"}).status_code == 202
    )
    run_jobs()
    assert ranges(area) == {name: (value, value) for name, value in CLIMATE.items()}


def test_failures_are_named_and_store_nothing(tmp_path, area_of, settings):
    area = area_of(4000)

    def refused(message, *names):
        with pytest.raises(InputError, match=message):
            command("fetch_layers", area, *names)

    refused("has no layer rain", "rain")
    refused("tile_15_wc2.1_30s_elev.tif was not found", "elevation")
    tile = publish(tmp_path / "tiles/tile/tile_15_wc2.1_30s_bio.tif", range(19), -120)
    refused("does not hold WorldClim's 19 variables", "bio1")
    tile.write_text("<html>Moved</html>")
    refused("is not a GeoTIFF", "bio1")
    settings.LAYER_CATALOGUE_URL += "/busy/base"
    refused("answered 503", "bio1")
    assert not ranges(area)
