from django.core.files.uploadedfile import SimpleUploadedFile

from jobs.running import job_run
from occurrences.imports.drafts import draft_create
from occurrences.models import ImportRun
from occurrences.sync.services import sync_set
from tests.support.routes import rules

FILE = b"id,taxon,lon,lat,date\n1,Aus bus,8.5,46.5,2020\n2,Aus bus,,,2020\n"


def routes(world):
    upload = SimpleUploadedFile("survey.csv", FILE)
    draft = draft_create(upload=upload, options={}, user=world.manager)
    job_run(draft.job.pk)
    run = ImportRun.objects.earliest("pk")
    sync = sync_set(area=world.island.area, service="gbif", taxa=[world.island.scenario.good])
    return [
        *rules("manager", "imports syncs api-import-list api-import-draft-list api-sync-list"),
        *rules("manager", "import import_skipped import_undo", pk=run.pk),
        *rules("manager", "api-import-detail api-import-skipped api-import-undo", pk=run.pk),
        *rules("manager", "import_draft import_draft_skipped import_draft_discard", pk=draft.pk),
        *rules("manager", "api-import-draft-detail api-import-draft-import", pk=draft.pk),
        *rules("manager", "api-import-draft-skipped", pk=draft.pk),
        *rules("manager", "sync sync_run sync_delete api-sync-detail api-sync-run", pk=sync.pk),
    ]
