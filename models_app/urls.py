from django.urls import include, path
from rest_framework.routers import SimpleRouter

from models_app import views
from models_app.api import VersionViewSet

api = SimpleRouter()
api.register("api/versions", VersionViewSet, "api-version")

urlpatterns = [
    path("", include("models_app.layers.urls")),
    path("manage/areas/<int:pk>/train/", views.train, name="train"),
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
