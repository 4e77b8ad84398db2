from django.urls import path
from rest_framework.routers import SimpleRouter

from occurrences.imports.api import ImportDraftViewSet, ImportViewSet
from occurrences.sync import views as syncs
from occurrences.sync.api import SyncViewSet
from occurrences.views import imports

api = SimpleRouter()
api.register("api/imports", ImportViewSet, "api-import")
api.register("api/import-drafts", ImportDraftViewSet, "api-import-draft")
api.register("api/syncs", SyncViewSet, "api-sync")

DRAFT = "manage/imports/drafts/<int:pk>/"
SYNC = "manage/imports/sync/"

urlpatterns = [
    path("manage/imports/", imports.imports, name="imports"),
    path("manage/imports/<int:pk>/", imports.run_detail, name="import"),
    path("manage/imports/<int:pk>/skipped.csv", imports.run_skipped, name="import_skipped"),
    path("manage/imports/<int:pk>/undo/", imports.run_undo, name="import_undo"),
    path(DRAFT, imports.draft_detail, name="import_draft"),
    path(f"{DRAFT}skipped.csv", imports.draft_skipped, name="import_draft_skipped"),
    path(f"{DRAFT}discard/", imports.draft_discard, name="import_draft_discard"),
    path(SYNC, syncs.sync_list, name="syncs"),
    path(f"{SYNC}<int:pk>/", syncs.sync_detail, name="sync"),
    path(f"{SYNC}<int:pk>/run/", syncs.sync_run_now, name="sync_run"),
    path(f"{SYNC}<int:pk>/delete/", syncs.sync_delete, name="sync_delete"),
    *api.urls,
]
