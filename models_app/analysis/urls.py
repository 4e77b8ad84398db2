from django.urls import path
from rest_framework.routers import SimpleRouter

from models_app.analysis import views
from models_app.analysis.api import AnalysisViewSet, ScenarioViewSet

api = SimpleRouter()
api.register("api/analyses", AnalysisViewSet, "api-analysis")
api.register("api/scenarios", ScenarioViewSet, "api-scenario")

urlpatterns = [
    path("manage/areas/<int:pk>/analyses/", views.analyses, name="analyses"),
    path("manage/areas/<int:pk>/analyses/<slug:kind>/", views.new, name="analysis_new"),
    path("manage/versions/<int:pk>/maps/", views.version_maps, name="version_maps"),
    path("manage/analyses/<int:pk>/", views.detail, name="analysis"),
    path("manage/analyses/<int:pk>/delete/", views.delete, name="analysis_delete"),
    path("manage/analyses/<int:pk>/<slug:raster>.tif", views.download, name="analysis_raster"),
    path(
        "manage/analyses/<int:pk>/<slug:raster>/<int:z>/<int:x>/<int:y>.png",
        views.tile,
        name="analysis_tile",
    ),
    path("manage/scenarios/<int:pk>/delete/", views.delete_scenario, name="scenario_delete"),
    *api.urls,
]
