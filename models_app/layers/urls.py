from django.urls import path
from rest_framework.routers import SimpleRouter

from models_app.layers import views
from models_app.layers.api import LayerViewSet

api = SimpleRouter()
api.register("api/layers", LayerViewSet, "api-layer")

urlpatterns = [
    path("manage/areas/<int:pk>/layers/", views.layers, name="layers"),
    path("manage/areas/<int:pk>/layers/derive/", views.derive, name="layer_derive"),
    path("manage/areas/<int:pk>/layers/catalogue/", views.catalogue, name="layer_catalogue"),
    path("manage/layers/<int:pk>/", views.layer_page, name="layer"),
    path("manage/layers/<int:pk>/withdraw/", views.withdraw_layer, name="layer_withdraw"),
    path("manage/layers/<int:pk>/layer.tif", views.download, name="layer_raster"),
    path("manage/layers/<int:pk>/<int:z>/<int:x>/<int:y>.png", views.tile, name="layer_tile"),
    *api.urls,
]
