from django.urls import path

from validation.trials import api, views

urlpatterns = [
    path("manage/areas/<int:pk>/import-map/", views.import_map, name="import_map"),
    path("manage/versions/<int:pk>/rule/", views.pick_rule, name="version_pick_rule"),
    path("api/areas/<int:pk>/import-map/", api.MapImport.as_view(), name="api-area-import-map"),
    path("api/versions/<int:pk>/rule/", api.RulePicking.as_view(), name="api-version-pick-rule"),
]
