from django.urls import path
from rest_framework.routers import SimpleRouter

from occurrences.api.reports import ReportViewSet
from occurrences.views import photos, reports

api = SimpleRouter()
api.register("api/reports", ReportViewSet, "api-report")

urlpatterns = [
    path("reports/new/", reports.report_new, name="report_new"),
    path("reports/<int:pk>/", reports.report_detail, name="report"),
    path("photos/<int:pk>.jpg", photos.photo_file, name="photo"),
    path("photos/<int:pk>/small.jpg", photos.photo_file, {"thumbnail": True}, "photo_thumbnail"),
    path("photos/<int:pk>/visibility/", photos.photo_visibility, name="photo_visibility"),
    *api.urls,
]
