"""What a worker runs for the layer pages."""

from django.urls import reverse
from django.utils.translation import gettext as _

from fieldfare.progress import Progress
from jobs.files import local_path
from jobs.models import Job
from jobs.services import JobResult
from models_app.layers.services import layers_add
from occurrences.models import StudyArea


def add_layers(
    *,
    job: Job,
    progress: Progress,
    area: int,
    files: list[str],
    categorical: list[str],
    crs: str | None,
) -> JobResult:
    layers = layers_add(
        area=StudyArea.objects.get(pk=area),
        files=[local_path(file) for file in files],
        categorical=categorical,
        crs=crs,
        progress=progress,
    )
    line = _("Added %(names)s.") % {"names": ", ".join(map(str, layers))}
    return JobResult([line], reverse("layers", args=[area]))
