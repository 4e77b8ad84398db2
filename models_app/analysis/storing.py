"""Keeping, exporting and deleting analyses."""

import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from django.db import transaction
from django.utils.translation import gettext as _

from fieldfare.errors import InputError
from jobs.files import discard, new_folder, storing
from models_app.models import Analysis, ModelVersion


@contextmanager
def making(analysis: Analysis, versions: Collection[ModelVersion]) -> Iterator[Path]:
    """Yield a folder to work in. On a clean exit, store its rasters and the analysis together."""
    with TemporaryDirectory() as scratch:
        yield Path(scratch)
        paths = sorted(Path(scratch).glob("*.tif"))
        analysis.folder = new_folder("analyses") if paths else ""
        analysis.rasters = [path.stem for path in paths]
        with storing(paths, analysis.folder), transaction.atomic():
            analysis.save()
            analysis.versions.set(versions)


def analysis_numbered(number: int) -> Analysis:
    if analysis := Analysis.objects.filter(pk=number).first():
        return analysis
    raise InputError(_("There is no analysis %(number)s.") % {"number": number})


def analysis_export(*, analysis: Analysis, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name in analysis.rasters:
        shutil.copyfile(analysis.raster(name), folder / f"{name}.tif")


def analysis_delete(analysis: Analysis) -> None:
    analysis.delete()
    discard(f"{analysis.folder}/{name}.tif" for name in analysis.rasters)
