from django.urls import path
from rest_framework.routers import SimpleRouter

from occurrences.api.reports import PhotoViewSet, ReportViewSet
from occurrences.views import photos, reports

api = SimpleRouter()
api.register("api/reports", ReportViewSet, "api-report")
api.register("api/photos", PhotoViewSet, "api-photo")

urlpatterns = [
    path("reports/new/", reports.report_new, name="report_new"),
    path("reports/<int:pk>/", reports.report_detail, name="report"),
    path("reports/<int:pk>/edit/", reports.report_edit, name="report_edit"),
    path("reports/<int:pk>/withdraw/", reports.report_withdraw, name="report_withdraw"),
    path("photos/<int:pk>.jpg", photos.photo_file, name="photo"),
    path("photos/<int:pk>/small.jpg", photos.photo_file, {"thumbnail": True}, "photo_thumbnail"),
    path("photos/<int:pk>/visibility/", photos.photo_visibility, name="photo_visibility"),
    *api.urls,
]
