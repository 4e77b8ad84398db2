"""The long work behind the layer pages and endpoints: how each starts, and what a worker runs."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models import User
from fieldfare.progress import Progress
from fieldfare.rasters.derivations import Derivation
from jobs.files import local_path
from jobs.models import Job
from jobs.services import JobResult, job_start, upload_store
from models_app.layers.gaps import gap_warnings
from models_app.layers.services import layers_add, layers_fetch, layers_in_use
from models_app.models import Layer
from occurrences.models import StudyArea


def adding_start(
    *, area: StudyArea, user: User, rasters: Sequence[UploadedFile], **options: Any
) -> Job:
    files = [upload_store(upload) for upload in rasters]
    title = _("Add layers to %(area)s") % {"area": area}
    arguments = options | {"area": area.pk, "files": files}
    return job_start(add_layers, arguments, title=title, user=user, uploads=files)


def deriving_start(
    *,
    area: StudyArea,
    user: User,
    kind: str,
    name: str | None = None,
    features: UploadedFile | None = None,
    **options: Any,
) -> Job:
    asked = Derivation.of(kind, features=features and Path(str(features.name)), **options)
    files = [upload_store(features)] if features else []
    title = _("Make %(layer)s for %(area)s") % {"layer": name or asked.default_name, "area": area}
    arguments = options | {"area": area.pk, "kind": kind, "name": name, "files": files}
    return job_start(derive_layer, arguments, title=title, user=user, uploads=files)


def fetching_start(*, area: StudyArea, user: User, names: Sequence[str]) -> Job:
    from fieldfare.rasters.catalogue import catalogue_names

    title = _("Fetch layers for %(area)s") % {"area": area}
    arguments = {"area": area.pk, "names": catalogue_names(names)}
    return job_start(fetch_layers, arguments, title=title, user=user)


def add_layers(
    *, job: Job, progress: Progress, area: int, files: list[str], **options: Any
) -> JobResult:
    paths = [local_path(file) for file in files]
    study_area = StudyArea.objects.get(pk=area)
    return _added(layers_add(area=study_area, files=paths, progress=progress, **options))


def derive_layer(
    *, job: Job, progress: Progress, area: int, name: str | None, files: list[str], **options: Any
) -> JobResult:
    from models_app.layers.deriving import layer_derive

    derivation = Derivation.of(features=local_path(files[0]) if files else None, **options)
    study_area = StudyArea.objects.get(pk=area)
    layer = layer_derive(area=study_area, derivation=derivation, name=name, progress=progress)
    return JobResult(_added([layer]).lines, layer.get_absolute_url())


def fetch_layers(*, job: Job, progress: Progress, area: int, names: list[str]) -> JobResult:
    return _added(layers_fetch(area=StudyArea.objects.get(pk=area), names=names, progress=progress))


def _added(layers: Sequence[Layer]) -> JobResult:
    area = layers[0].area
    line = _("Added %(names)s.") % {"names": ", ".join(map(str, layers))}
    warnings = gap_warnings(list(layers_in_use(area)))
    return JobResult([line, *warnings], reverse("layers", args=[area.pk]))
