from django.urls import include, path
from rest_framework.routers import SimpleRouter

from models_app import views
from models_app.api import VersionViewSet
from models_app.card.api import DiagnosticsViewSet, TopLayersViewSet

api = SimpleRouter()
api.register("api/versions", VersionViewSet, "api-version")
api.register("api/versions", DiagnosticsViewSet, "api-card")
api.register("api/areas", TopLayersViewSet, "api-area-ranking")

urlpatterns = [
    path("", include("models_app.layers.urls")),
    path("", include("models_app.card.urls")),
    path("", include("models_app.analysis.urls")),
    path("manage/areas/<int:pk>/train/", views.train, name="train"),
    path("manage/versions/<int:pk>/train-again/", views.train_again, name="version_train_again"),
    path("manage/versions/<int:pk>/promote/", views.promote, name="version_promote"),
    path("manage/versions/<int:pk>/retire/", views.retire, name="version_retire"),
    path("versions/<int:pk>/<slug:raster>.tif", views.download, name="version_raster"),
    path(
        "versions/<int:pk>/<slug:raster>/<int:z>/<int:x>/<int:y>.png",
        views.tile,
        name="version_tile",
    ),
    *api.urls,
]
