"""Candidates that cost no training."""

import shutil

import numpy as np
import rasterio

from jobs.files import local_path, new_folder
from models_app.models import ModelVersion
from models_app.versions import version_publish


def look_alike(version, suitability=None, suitable=None):
    """Publish a copy of a version as its candidate, with other rasters if they are given."""
    copy = ModelVersion.objects.get(pk=version.pk)
    copy.pk, copy._state.adding, copy.folder = None, True, new_folder("versions")
    shutil.copytree(local_path(version.folder), local_path(copy.folder))
    mapped = np.isfinite(read(version, "suitability"))
    for name, values in (("suitability", suitability), ("suitable", suitable)):
        if values is not None:
            with rasterio.open(version.raster(name)) as source:
                profile = source.profile
            with rasterio.open(copy.raster(name), "w", **profile) as raster:
                raster.write(
                    np.where(mapped, values, profile["nodata"]).astype(profile["dtype"]), 1
                )
    copy.suitable_share = float(read(copy, "suitable")[mapped].mean())
    return version_publish(version=copy, layers=list(version.layers.all()), report_ids=[])


def read(version, name):
    with rasterio.open(version.raster(name)) as raster:
        return raster.read(1)
