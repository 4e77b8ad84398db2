from django.urls import path
from rest_framework.routers import SimpleRouter

from threats.api import inputs as inputs_api
from threats.api import public as public_api
from threats.api import versions as versions_api
from threats.views import inputs, public, versions

router = SimpleRouter()
router.register("api/assessments", inputs_api.AssessmentViewSet, "api-assessment")
router.register(
    "api/assessment-imports", inputs_api.AssessmentImportViewSet, "api-assessment-import"
)
router.register("api/threat-layers", inputs_api.WorldLayerViewSet, "api-threat-layer")
router.register("api/threat-models", versions_api.ThreatVersionViewSet, "api-threat-model")

MANAGE, MODEL = "manage/threats/", "manage/threats/models/<int:pk>/"

urlpatterns = [
    path("explore/threats/", public.table, name="threats"),
    path("explore/threats/priorities/", public.ranked, name="threat_priorities"),
    path("explore/threats/map/", public.richness, name="threat_richness"),
    path("explore/threats/<int:pk>/", public.taxon_page, name="threat"),
    path("explore/threats/<int:pk>/why.svg", public.taxon_picture, name="threat_picture"),
    path(MANAGE, versions.overview, name="threat_models"),
    path(f"{MANAGE}train/", versions.train, name="threat_train"),
    path(f"{MANAGE}changes/", versions.changes, name="threat_changes"),
    path(f"{MANAGE}assessments/", inputs.assessments, name="assessments"),
    path(f"{MANAGE}assessments/<int:pk>/", inputs.assessment, name="assessment"),
    path(f"{MANAGE}imports/<int:pk>/remove/", inputs.remove_import, name="assessments_remove"),
    path(f"{MANAGE}layers/", inputs.layers, name="threat_layers"),
    path(f"{MANAGE}layers/<int:pk>/withdraw/", inputs.withdraw_layer, name="threat_layer_withdraw"),
    path(MODEL, versions.detail, name="threat_model"),
    path(f"{MODEL}pictures/<str:name>", versions.picture, name="threat_model_picture"),
    path(f"{MODEL}report.html", versions.download, name="threat_model_file"),
    path(f"{MODEL}retrain/", versions.retrain, name="threat_model_retrain"),
    path(f"{MODEL}promote/", versions.promote, name="threat_model_promote"),
    path(f"{MODEL}retire/", versions.retire, name="threat_model_retire"),
    path("api/threats/", public_api.ThreatList.as_view(), name="api-threats"),
    path("api/threats/<int:pk>/", public_api.ThreatDetail.as_view(), name="api-threat"),
    path(
        "api/threats/priorities/", public_api.PriorityList.as_view(), name="api-threat-priorities"
    ),
    path("api/threats/richness/", public_api.Richness.as_view(), name="api-threat-richness"),
    path("api/threats/table.csv", public_api.TableDownload.as_view(), name="api-threat-table"),
    path("api/threats/changes/", versions_api.ChangeList.as_view(), name="api-threat-changes"),
    *router.urls,
]
