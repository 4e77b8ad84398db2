from django.urls import path

from portal.volunteer import api, app, views

urlpatterns = [
    path("start/", views.start, name="start"),
    path("my/reports/", views.my_reports, name="my_reports"),
    path("api/my/reports/", api.OwnReports.as_view(), name="api-my-reports"),
    path("app/manifest.json", app.manifest, name="manifest"),
    path("app/form/", app.offline_form, name="offline_form"),
    path("app/taxa.json", app.offline_taxa, name="offline_taxa"),
    path("app/sender.json", app.sender, name="sender"),
    path("service-worker.js", app.service_worker, name="service_worker"),
]
