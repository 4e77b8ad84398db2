"""What a worker runs for this app's pages."""

from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models import User
from fieldfare.progress import Progress
from jobs.files import local_path
from jobs.models import Job
from jobs.services import JobResult, job_start, upload_store


def area_adding_start(
    *, user: User, boundary: UploadedFile, regions: UploadedFile | None, **options: Any
) -> Job:
    given = {"boundary": boundary, "regions": regions}
    files = {name: upload_store(upload) for name, upload in given.items() if upload}
    return job_start(
        add_area,
        options | {"regions": None} | files,
        title=_("Add the area %(name)s") % options,
        user=user,
        uploads=list(files.values()),
    )


def add_area(
    *,
    job: Job,
    progress: Progress,
    name: str,
    boundary: str,
    regions: str | None,
    cell_size: float,
    crs: str | None,
) -> JobResult:
    from occurrences.areas import area_add

    progress(0, _("Laying out the grid"))
    area = area_add(
        name=name,
        boundary=local_path(boundary),
        regions=local_path(regions) if regions else None,
        cell_size=cell_size,
        crs=crs,
    )
    line = _("%(area)s has %(cells)s cells.") % {"area": area, "cells": f"{area.cells:,}"}
    return JobResult([line], reverse("layers", args=[area.pk]))
