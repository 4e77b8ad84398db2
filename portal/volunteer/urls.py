from django.urls import include, path, re_path

from portal.volunteer import api, app, surveys, views

urlpatterns = [
    path("start/", views.start, name="start"),
    path("my/reports/", views.my_reports, name="my_reports"),
    path("api/my/reports/", api.OwnReports.as_view(), name="api-my-reports"),
    path("", include("portal.land.urls")),
    path("surveys/", surveys.open_sites, name="open_sites"),
    path("api/open-sites/", surveys.api_open_sites, name="api-open-sites"),
    re_path(
        r"^api/plans/(?P<pk>\d{1,18})/sites\.(?P<ending>gpx|kml|geojson)$",
        surveys.download,
        name="api-plan-file",
    ),
    path("app/manifest.json", app.manifest, name="manifest"),
    path("app/form/", app.offline_form, name="offline_form"),
    path("app/taxa.json", app.offline_taxa, name="offline_taxa"),
    path("app/sender.json", app.sender, name="sender"),
    path("service-worker.js", app.service_worker, name="service_worker"),
]
