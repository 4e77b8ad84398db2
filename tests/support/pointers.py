"""Uploads that point at a tripwire's marker files or at its server. Each is a list of files."""

import ctypes
import json
import sqlite3
import stat
from contextlib import closing
from zipfile import ZipFile, ZipInfo

import numpy as np
import pyogrio
import rasterio
import rasterio.shutil
import shapely
from affine import Affine
from scipy.io import netcdf_file

SQUARE = shapely.box(-112, 40, -111, 41)
CELLS = np.arange(1, 7, dtype="uint8").reshape(2, 3)


def raster(path, driver="GTiff", **options):
    place = {"crs": "EPSG:4326", "transform": Affine(1, 0, -112, 0, -1, 41)}
    with rasterio.MemoryFile() as file, file.open("GTiff", 3, 2, 1, dtype="uint8", **place) as made:
        made.write(CELLS, 1)
        rasterio.shutil.copy(made, path, driver=driver, **options)
    return path


def features(path, **options):
    shapes, names = np.array([SQUARE.wkb], object), np.array(["North"], object)
    pyogrio.raw.write(
        path,
        shapes,
        [names],
        ["name"],
        layer="land",
        geometry_type="Polygon",
        crs="EPSG:4326",
        **options,
    )
    return path


class Pointers:
    def __init__(self, tripwire, folder):
        self.folder, self.url, self.markers = folder, tripwire.url, tripwire.folder
        folder.mkdir()
        self.tif = raster(self.markers / "marker.tif")
        self.geojson = features(self.markers / "marker.geojson")
        self.text = self.markers / "marker.txt"
        self.text.write_text("<1> +proj=longlat +datum=WGS84 <>\n")
        self.init = f"+init={self.text}:1"

    def _write(self, name, text):
        (self.folder / name).write_text(text)
        return self.folder / name

    def _zipped(self, members):
        with ZipFile(self.folder / "upload.zip", "w") as archive:
            for name, content in members.items():
                archive.writestr(name, content)
        return [self.folder / "upload.zip"]

    def _virtual_raster(self, source):
        return (
            '<VRTDataset rasterXSize="3" rasterYSize="2"><SRS>EPSG:4326</SRS>'
            '<GeoTransform>-112,1,0,41,0,-1</GeoTransform><VRTRasterBand band="1"><SimpleSource>'
            f"<SourceFilename>{source}</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>"
        )

    def vrt(self, ending="tif"):
        return [self._write(f"rain.{ending}", self._virtual_raster(self.tif))]

    def vrt_of_a_url(self):
        return [self._write("rain.asc", self._virtual_raster(f"/vsicurl/{self.url}/a.tif"))]

    def zipped_vrt(self):
        return self._zipped({"rain.tif": self._virtual_raster(self.tif)})

    def _with_notes(self, notes):
        sidecar = self._write("rain.tif.aux.xml", f"<PAMDataset>{notes}</PAMDataset>")
        return [raster(self.folder / "rain.tif"), sidecar]

    def overviews_in_a_sidecar(self):
        item = f'<MDI key="OVERVIEW_FILE">{self.tif}</MDI>'
        return self._with_notes(f'<Metadata domain="OVERVIEWS">{item}</Metadata>')

    def crs_in_a_sidecar(self):
        return self._with_notes(f"<SRS>{self.init.replace('init', '&#105;nit')}</SRS>")

    def crs_in_a_prj(self):
        path = raster(self.folder / "rain.asc", "AAIGrid")
        return [path, self._write("rain.prj", self.init)]

    def crs_in_netcdf(self):
        with netcdf_file(self.folder / "rain.nc", "w") as file:
            for axis, length in zip("yx", CELLS.shape, strict=True):
                file.createDimension(axis, length)
                file.createVariable(axis, "d", [axis])[:] = range(length)
            rain, crs = file.createVariable("rain", "h", "yx"), file.createVariable("crs", "h", "")
            rain[:], rain.grid_mapping = CELLS, "crs"
            crs.spatial_ref = crs.crs_wkt = crs.proj4 = crs.srid = rain.crs = self.init
        return [self.folder / "rain.nc"]

    def img_with_cells_elsewhere(self):
        path = raster(self.folder / "a long name for the cells to go by.img", "HFA", use_spill=True)
        cells = path.with_suffix(".ige").rename(self.markers / "marker.ige")
        way = f"../markers/{cells.name}".encode().ljust(len(path.name), b"\0")
        path.write_bytes(path.read_bytes().replace(f"{path.stem}.ige".encode(), way))
        return [path]

    def netcdf4(self, way):
        """Add a variable that lies elsewhere. HDF5 comes with rasterio, whose module links it."""
        path = raster(self.folder / "rain.nc", "netCDF", format="NC4")
        other = bytes(raster(self.markers / "marker.nc", "netCDF", format="NC4"))
        library, default = ctypes.CDLL(rasterio._base.__file__), ctypes.c_int64(0)

        def call(name, *arguments):
            function = getattr(library, name)
            function.restype = ctypes.c_int64
            return ctypes.c_int64(function(*arguments))

        file = call("H5Fopen", bytes(path), 1, default)
        band = call("H5Dopen2", file, b"Band1", default)
        kind, space = call("H5Dget_type", band), call("H5Dget_space", band)
        storage = call("H5Pcreate", ctypes.c_int64.in_dll(library, "H5P_CLS_DATASET_CREATE_ID_g"))
        if way == "link":
            call("H5Lcreate_external", other, b"Band1", file, b"more", default, default)
        else:
            if way == "external":
                call("H5Pset_external", storage, bytes(self.text), default, ctypes.c_int64(6))
            else:
                call("H5Pset_virtual", storage, space, other, b"Band1", space)
            made = call("H5Dcreate2", file, b"more", kind, space, default, storage, default)
            call("H5Dclose", made)
        call("H5Dclose", band)
        call("H5Fclose", file)
        return [path]

    def vector_vrt(self, name="land.geojson"):
        layer = f'<OGRVRTLayer name="land"><SrcDataSource>{self.geojson}</SrcDataSource>'
        return [self._write(name, f"<OGRVRTDataSource>{layer}</OGRVRTLayer></OGRVRTDataSource>")]

    def gdal_pipeline(self):
        steps = f"gdal vector pipeline ! read {self.geojson}"
        steps = {"type": "gdal_streamed_alg", "command_line": steps}
        return [self._write("land.gdalg.json", json.dumps(steps))]

    def linked_crs(self):
        document = json.loads(self.geojson.read_text())
        document["crs"] = {"type": "link", "properties": {"href": self.url, "type": "proj4"}}
        return [self._write("land.geojson", json.dumps(document))]

    def _entities(self, root):
        return (
            f'<?xml version="1.0"?><!DOCTYPE {root} SYSTEM "{self.url}/a.dtd" '
            f'[<!ENTITY file SYSTEM "file://{self.text}"><!ENTITY url SYSTEM "{self.url}">]>'
        )

    def kml_entities(self):
        body = "<kml><Placemark><name>&file;&url;</name></Placemark></kml>"
        return [self._write("land.kml", self._entities("kml") + body)]

    def kml_network_link(self):
        link = f"<NetworkLink><Link><href>{self.url}/a.kml</href></Link></NetworkLink>"
        return [self._write("land.kml", f"<kml><Document>{link}</Document></kml>")]

    def gml_entities(self):
        body = '<FeatureCollection xmlns="http://www.opengis.net/gml">&file;</FeatureCollection>'
        return [self._write("land.gml", self._entities("FeatureCollection") + body)]

    def archive_descriptor(self):
        core = f"<core><files><location>{self.text}</location></files>&file;</core>"
        return self._zipped({"meta.xml": f"{self._entities('archive')}<archive>{core}</archive>"})

    def _geopackage(self, script):
        path = features(self.folder / "land.gpkg")
        with closing(sqlite3.connect(path)) as database:
            database.executescript(script)
        return [path]

    def geopackage_view(self):
        return self._geopackage(
            "ALTER TABLE land RENAME TO kept; CREATE VIEW land AS SELECT fid, geom,"
            f" gdal_get_pixel_value('{self.tif}', 1, 'pixel', 0, 0) AS name FROM kept"
        )

    def geopackage_virtual_table(self):
        # A comment makes it look like the index that any GeoPackage has.
        sql = f"CREATE VIRTUAL TABLE rtree_a USING VirtualOGR(''{self.geojson}'')"
        sql += " -- USING rtree(id, minx, maxx, miny, maxy)"
        return self._geopackage(
            "PRAGMA writable_schema = ON;"
            f"INSERT INTO sqlite_master VALUES ('table', 'rtree_a', 'rtree_a', 0, '{sql}')"
        )

    def _wkt(self):
        return (
            'PROJCS["a",GEOGCS["a",DATUM["a",SPHEROID["a",6378137,298]],PRIMEM["Greenwich",0],'
            'UNIT["degree",0.0174532925199433]],PROJECTION["custom_proj4"],UNIT["metre",1],'
            f'EXTENSION["PROJ4","{self.init} +wktext"]]'
        )

    def crs_in_a_geopackage(self):
        return self._geopackage(
            f"UPDATE gpkg_spatial_ref_sys SET organization = 'NONE', definition = '{self._wkt()}'"
        )

    def crs_in_a_shapefile(self):
        features(self.folder / "land.shp")
        self._write("land.prj", self._wkt())
        return self._zipped({part.name: part.read_bytes() for part in self.folder.glob("land.*")})

    def parent_paths(self):
        ways = (f"{'../' * 20}{self.tif}", f"{self.geojson}", "..\\..\\markers\\new.csv")
        return self._zipped(dict.fromkeys(ways, "overwritten"))

    def links(self):
        members = {}
        for name, target in (("a.tif", self.tif), ("a.geojson", self.geojson)):
            link = ZipInfo(name)
            link.external_attr = (stat.S_IFLNK | 0o777) << 16
            members[link] = str(target)
        return self._zipped(members)

    def picture(self):
        image = f'<image href="file://{self.tif}"/><image href="{self.url}/a.png"/>'
        return [self._write("a.png", f'<svg xmlns="http://www.w3.org/2000/svg">{image}</svg>')]
