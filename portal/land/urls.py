from django.urls import path, re_path

from portal.land import api, views

LAND = r"land/(?P<kind>regions|properties)/(?P<pk>[0-9]{1,18})/"
MAP = r"maps/(?P<version>[0-9]{1,18})\.tif"

urlpatterns = [
    path("land/", views.choose, name="land"),
    re_path(f"^{LAND}$", views.holding, name="holding"),
    re_path(rf"^{LAND}points\.json$", views.points, name="holding_points"),
    path("land/properties/<int:pk>/delete/", views.delete, name="property_delete"),
    path("api/properties/", api.PropertyList.as_view(), name="api-properties"),
    path("api/properties/<int:pk>/", api.PropertyRemoval.as_view(), name="api-property"),
    re_path(f"^api/{LAND}$", api.holding, name="api-holding"),
    re_path(f"^api/{LAND}reports/$", api.HoldingReports.as_view(), name="api-holding-reports"),
    re_path(f"^api/{LAND}{MAP}$", api.clipped_map, name="api-holding-map"),
]
