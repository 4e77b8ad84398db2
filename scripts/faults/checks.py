"""What must hold of a site, whatever has happened to it."""

import rasterio
from django.db import transaction
from PIL import Image

from jobs.files import local_path
from models_app.models import ModelVersion, State
from models_app.versions import live_versions
from occurrences.models import Photo
from validation.models import AccuracyReport, Score
from validation.scoring import version_score


def check_consistent() -> None:
    for photo in Photo.objects.all():
        for name in (photo.image_name, photo.thumbnail_name):
            with Image.open(local_path(name)) as image:
                image.load()
    for version in ModelVersion.objects.all():
        current = version.lineage().filter(state=State.CURRENT).count()
        assert current == 1, f"{version.taxon} has {current} current versions"
        for name in version.rasters:
            with rasterio.open(version.raster(name)) as raster:
                assert raster.read(1, masked=True).count(), f"{name} of {version} is empty"
    for version in live_versions():
        stored = _scores(version)
        with transaction.atomic():
            version_score(version)
            assert stored == _scores(version), f"The scores of {version} are stale"
            transaction.set_rollback(True)


def _scores(version: ModelVersion) -> tuple[object, ...]:
    outcomes = Score.objects.filter(version=version).values_list("observation", "outcome")
    return sorted(outcomes), AccuracyReport.objects.get(version=version).figures
